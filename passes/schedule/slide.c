/* Needs steps over buffers. A streaming layer keeps its last frames in a variable: each run copies
   them to the front of a window, adds the new frame, and copies all but the oldest back. The window
   becomes a variable with room to spare, and moves along it instead. Only when the room is used up
   are the kept frames copied. That takes memory, so it is not done where that is scarce. */
#include "ir/steps.h"
#include "passes.h"

typedef struct {
  MlirOperation restore, save; /* the two copies */
  MlirValue variable, window;
} Stream;

static bool match_stream(MlirValue variable, Stream *s) {
  *s = (Stream){.variable = variable};
  Copy restore = {0}, save = {0};
  FOR_EACH_USE (use, variable) {
    const MlirOperation user = mlirOpOperandGetOwner(use);
    if (is_op(user, "mlgo.initialize"))
      continue;
    const bool reads = is_op(user, "mlgo.load");
    MlirOperation *loop = reads ? &s->restore : &s->save;
    if (loop->ptr || !match_copy(mlirOperationGetParentOperation(user), reads ? &restore : &save))
      return false;
    *loop = mlirOperationGetParentOperation(user);
  }
  if (!s->restore.ptr || !s->save.ptr)
    return false;
  s->window = restore.to;
  const int64_t kept = count_of(variable), advance = count_of(s->window) - kept;
  return save.from.ptr == s->window.ptr && is_buffer_in(producer(s->window), "scratch") &&
         element_of(s->window) == element_of(variable) && advance > 0 && restore.count == kept &&
         !restore.to_offset && save.count == kept && save.from_offset == advance &&
         bytes_of(s->window) < INT32_MAX / 4 && same_block(s->restore, producer(variable)) &&
         same_block(s->save, s->restore) && mlirOperationIsBeforeInBlock(s->restore, s->save);
}

static bool writes_only_new_frame(const Stream *s, MlirOperation user, int index) {
  const bool in_loop = is_op(user, "mlgo.store");
  const MlirOperation step = in_loop ? mlirOperationGetParentOperation(user) : user;
  if (step.ptr == s->restore.ptr)
    return true;
  if (!is_step(step) || !same_block(step, s->save) || !mlirOperationIsBeforeInBlock(step, s->save))
    return false;
  if (!in_loop)
    return get_element(user, "offsets", index) >= count_of(s->variable);
  Access access = get_access(user);
  access.offset -= count_of(s->variable);
  return stays_within(&access, count_of(s->window) - count_of(s->variable));
}

static bool keeps_old_frames(const Stream *s) {
  FOR_EACH_USE (use, s->window) {
    const MlirOperation user = mlirOpOperandGetOwner(use);
    const int index = (int)mlirOpOperandGetOperandNumber(use);
    if (operand_info(user, index)->effect != READS && !writes_only_new_frame(s, user, index))
      return false;
  }
  return true;
}

static void slide(Compilation *c, const Stream *s) {
  const Element element = element_of(s->window);
  const int64_t kept = count_of(s->variable), advance = count_of(s->window) - kept;
  const int64_t room = (kept - 1) / advance * advance;
  c->location = mlirOperationGetLocation(s->save);
  mlirOperationDestroy(s->restore);
  mlirOperationDestroy(s->save);
  const MlirValue track = build_buffer(c, "state", element, kept + advance + room);
  mlirValueReplaceAllUsesOfWith(s->window, track);
  mlirValueReplaceAllUsesOfWith(s->variable, track);
  move_to_end(c, region_block(c->module, 0));
  const MlirOperation op =
      build(c, "mlgo.slide", VALUES(track, build_buffer(c, "state", I32, 1)), NO_TYPE);
  set_ints(op, "offsets", 2, (int64_t[]){0, 0});
  set_int(op, "kept", kept * elements[element].bytes);
  set_int(op, "advance", advance * elements[element].bytes);
  set_int(op, "room", room * elements[element].bytes);
  mlirOperationDestroy(producer(s->variable));
}

bool slide_windows(Compilation *c) {
  if (machine_for(c->options.target, c->options.small).layout == IN_ROWS)
    return true;
  Values variables = {0};
  FOR_EACH_OP (op, c->block)
    if (is_buffer_in(op, "state"))
      PUSH(c, variables, result(op));
  for (size_t i = 0; i < variables.count; i++) {
    Stream stream;
    if (match_stream(variables.items[i], &stream) && keeps_old_frames(&stream))
      slide(c, &stream);
  }
  erase_unused(c);
  return true;
}
