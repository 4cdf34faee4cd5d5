/* Tells kinds of layer apart. Where a path has only one of two kinds, the C compiler drops the code
   for the other before it inlines, and not after, which halves the time that it takes. */
#pragma once

#include "../facts.h"
#include "../layer.h"

#define mlgo_is(kind, other_kind, test) ((kind) != 0 && ((other_kind) == 0 || (test)))

#define mlgo_is_float(p) mlgo_is(mlgo_float_layers, mlgo_byte_layers, (p)->type == mlgo_type_f32)

#define mlgo_is_listed(p) mlgo_is(mlgo_listed_layers, mlgo_unlisted_layers, (p)->has_rows)

#define mlgo_is_sparse(p) mlgo_is(mlgo_sparse_layers, mlgo_unsparse_layers, (p)->tiling.sparse)

#define mlgo_has_padding(p) mlgo_is(mlgo_padded_layers, mlgo_unpadded_layers, mlgo_is_padded(p))
