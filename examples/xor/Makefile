# usage: make [MLGOC=path/to/mlgoc] [CC=cross-compiler]
MLGOC ?= mlgoc
CFLAGS ?= -O2

xor: main.c xor_net.h
	$(CC) $(CFLAGS) $(LDFLAGS) main.c -o $@

%.h: %.mlir
	$(MLGOC) $< -o $@

.PHONY: clean
clean:
	$(RM) xor xor_net.h
