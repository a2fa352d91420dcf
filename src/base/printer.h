/* Output that is handed on as it grows, in colour or without. */
#ifndef UK_BASE_PRINTER_H
#define UK_BASE_PRINTER_H

#include "base/text.h"

typedef bool uk_sink(void *context, const char *bytes, size_t length);

typedef struct uk_printer {
  uk_text text;  /* what the sink has not had yet. Its arena lasts for the whole output */
  uk_sink *sink; /* NULL to keep all of it in `text` */
  void *context;
  bool has_color;
} uk_printer;

typedef enum uk_color { UK_PLAIN, UK_BOLD, UK_DIM, UK_RED, UK_YELLOW, UK_GREEN, UK_BLUE } uk_color;

/* Writes words of our own, which may hold line ends. */
void uk_write(uk_printer *self, uk_color color, const char *words);
/* Writes a string from a report, with its control characters escaped. */
void uk_write_escaped(uk_printer *self, uk_color color, const char *text);
/* The same for a name, which is shortened if it is very long. */
void uk_write_name(uk_printer *self, uk_color color, const char *name);
/* Writes `lead`, the escaped `text` and a line end; or nothing, if the text is NULL or empty. */
void uk_write_line(uk_printer *self, const char *lead, uk_color color, const char *text);
/* Writes the spaces that take text of `width` characters to `column`. */
void uk_write_padding(uk_printer *self, size_t width, size_t column);
/* The number of characters in UTF-8 text. */
size_t uk_width(const char *text);

/* Hands the text on if much has gathered, as uk_write does after each line. */
void uk_printer_drain(uk_printer *self);
/* Hands on whatever there is. Fails with UNKNOT_IO_ERROR if the sink does. */
void uk_printer_flush(uk_printer *self);

#endif
