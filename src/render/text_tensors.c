#include "render/text_tensors.h"

#include "render/render.h"

#include <inttypes.h>
#include <math.h>

enum { NAME, TYPE, RANGE, COLUMNS };
enum { WIDEST_COLUMN = 48, NAMED_TENSORS = 5 };

static const char *show_type(uk_arena *arena, const uk_type_record *type) {
  uk_text text = {.arena = arena};
  uk_print(&text, "%s[", uk_or(type->type, "?"));
  UK_EACH_RECORD(uk_scalar, size, type->shape)
  uk_print(&text, "%s%" PRId64, size == type->shape.at ? "" : ",", size->number);
  uk_put(&text, "]");
  return uk_text_string(&text);
}

static const char *show_cell(uk_arena *arena, const uk_tensor_record *tensor, int column) {
  if (column == NAME) return tensor->value.name;
  if (column == TYPE) return show_type(arena, tensor->value.type);
  if (isnan(tensor->min)) return "";
  if (tensor->min == tensor->max) return uk_show_float(arena, tensor->min);
  return uk_format(arena, "%s to %s", uk_show_float(arena, tensor->min), uk_show_float(arena, tensor->max));
}

/* Only none is 0%, and only all is 100%. */
static const char *show_share(uk_arena *arena, uint64_t part, uint64_t whole) {
  if (part == 0 || part >= whole) return part == 0 ? "0%" : "100%";
  unsigned tenths = (unsigned)UK_MIN(1000 * (double)part / (double)whole + 0.5, 999);
  return tenths == 0 ? "<0.1%" : uk_format(arena, "%u.%u%%", tenths / 10, tenths % 10);
}

static void put_remark(uk_printer *out, uk_color color, uint64_t count, const char *one, const char *many) {
  uk_arena *arena = out->text.arena;
  if (count > 0) uk_write(out, color, uk_format(arena, "   %s %s", uk_number(arena, count), count == 1 ? one : many));
}

/* Nearly every large tensor has a few numbers that float16 makes 0, and loses nothing by it. */
static bool vanishes(const uk_tensor_record *tensor) {
  return tensor->vanish_in_float16 > 0 && tensor->vanish_in_float16 >= (tensor->elements - tensor->zeros) / 100;
}

static bool overflows(const uk_tensor_record *tensor) { return tensor->overflow_in_float16 > 0; }

static void put_row(uk_printer *out, const uk_tensor_record *tensor, const size_t *widths, uk_arena *scratch) {
  for (int column = NAME; column < (tensor->unread ? RANGE : COLUMNS); column++) {
    const char *cell = show_cell(scratch, tensor, column);
    uk_write(out, UK_PLAIN, column == NAME ? "  " : "   ");
    uk_write_name(out, column == TYPE ? UK_BLUE : UK_PLAIN, cell);
    uk_write_padding(out, uk_width(cell), widths[column]);
  }
  if (tensor->unread) {
    uk_write_line(out, "   not read: ", UK_YELLOW, tensor->unread);
    return;
  }
  uk_print(&out->text, "   %5s zeros", show_share(scratch, tensor->zeros, tensor->elements));
  put_remark(out, UK_RED, tensor->nans, "NaN", "NaNs");
  put_remark(out, UK_YELLOW, tensor->infinities, "infinity", "infinities");
  put_remark(out, UK_YELLOW, tensor->overflow_in_float16, "overflows in float16", "overflow in float16");
  put_remark(out, vanishes(tensor) ? UK_YELLOW : UK_DIM, tensor->vanish_in_float16, "vanishes in float16",
             "vanish in float16");
  uk_write(out, UK_PLAIN, "\n");
}

static void put_affected(uk_printer *out, const uk_info_report *info, bool (*is_affected)(const uk_tensor_record *),
                         const char *lead) {
  uint32_t count = 0;
  UK_EACH_RECORD(uk_tensor_record, tensor, info->tensors) {
    if (!is_affected(tensor) || count++ >= NAMED_TENSORS) continue;
    uk_write(out, UK_PLAIN, count == 1 ? lead : ", ");
    uk_write_name(out, UK_BOLD, tensor->value.name);
  }
  if (count > NAMED_TENSORS) uk_print(&out->text, " and %s more", uk_number(out->text.arena, count - NAMED_TENSORS));
  if (count > 0) uk_write(out, UK_PLAIN, "\n");
}

void uk_text_tensors(uk_printer *out, const uk_info_report *info) {
  if (info->tensors.count == 0) return;
  uk_arena *scratch = uk_arena_new(out->text.arena->job);
  size_t widths[COLUMNS] = {0};
  bool has_remarks = false;
  UK_EACH_RECORD(uk_tensor_record, tensor, info->tensors) {
    for (int column = NAME; column < COLUMNS; column++) {
      size_t width = uk_width(show_cell(scratch, tensor, column));
      if (width <= WIDEST_COLUMN) widths[column] = UK_MAX(widths[column], width);
    }
    has_remarks |= overflows(tensor) || vanishes(tensor);
    uk_arena_clear(scratch);
  }
  uk_write_line(out, "\n", UK_BOLD, "Tensors");
  UK_EACH_RECORD(uk_tensor_record, tensor, info->tensors) {
    put_row(out, tensor, widths, scratch);
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
  if (has_remarks) uk_write_line(out, "\n", UK_BOLD, "In float16");
  put_affected(out, info, overflows, "  These would overflow to an infinity: ");
  put_affected(out, info, vanishes, "  Of these, 1% or more would vanish to 0: ");
}
