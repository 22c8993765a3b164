/* A shader's printf. Each argument carries its type, so a conversion says only how to show it, and
 * any conversion takes a vector. */
#include "messages.h"

#include "gputoken/checks/abi.h"
#include "report/string_tools.h"

enum { MOST_DIGITS = 3 /* of a width or a precision */ };

typedef struct arguments {
  const uint32_t *next, *end;
} arguments;

typedef struct conversion {
  const char *start;    /* its percent sign */
  int flags_and_widths; /* the length of those, with the percent sign */
  char letter;
} conversion;

/* One component, as each sort of conversion wants it. */
typedef struct number {
  unsigned long long bits;
  long long whole;
  double real;
} number;

static number read_number(const uint32_t *words, uint32_t type) {
  union {
    uint32_t words[2];
    uint64_t wide;
    float single;
    double real;
  } value = {{words[0], type & GTC_WIDE ? words[1] : 0}};
  if (type & GTC_FLOATING) {
    double real = type & GTC_WIDE ? value.real : value.single;
    return (number){value.wide, real > -0x1p63 && real < 0x1p63 ? (long long)real : 0, real};
  }
  long long whole = type & GTC_WIDE ? (long long)value.wide : (int32_t)value.wide;
  return (number){value.wide, whole, type & GTC_UNSIGNED ? (double)value.wide : (double)whole};
}

/* The format is built from a conversion that parse_conversion has vetted. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void write_number(FILE *line, conversion how, number value, uint32_t type) {
  bool is_real = strchr("aAeEfFgG", how.letter);
  bool is_character = how.letter == 'c';
  GT_AUTOFREE char *format = gt_format("%.*s%s%c", how.flags_and_widths, how.start,
                                       is_real || is_character ? "" : "ll", how.letter);
  bool wants_value =
      how.letter == 'd' || how.letter == 'i' || (how.letter == 'u' && type & GTC_FLOATING);
  if (is_real)
    fprintf(line, format, value.real);
  else if (is_character)
    fprintf(line, format, value.whole >= ' ' && value.whole <= '~' ? (int)value.whole : '?');
  else
    fprintf(line, format, wants_value ? (unsigned long long)value.whole : value.bits);
}
#pragma GCC diagnostic pop

static char letter_for(uint32_t type) {
  if (type & GTC_FLOATING)
    return 'g';
  return type & GTC_UNSIGNED ? 'u' : 'd';
}

/* False if there is no whole argument left. A conversion with no letter goes by the type. */
static bool write_argument(FILE *line, conversion how, arguments *rest) {
  if (rest->next == rest->end)
    return false;
  uint32_t type = *rest->next;
  size_t components = type >> GTC_COMPONENT_SHIFT;
  size_t width = type & GTC_WIDE ? 2 : 1;
  if (components * width >= (size_t)(rest->end - rest->next))
    return false;
  if (!how.letter)
    how.letter = letter_for(type);
  rest->next++;
  for (size_t i = 0; i < components; i++, rest->next += width) {
    fputs(i ? ", " : "", line);
    write_number(line, how, read_number(rest->next, type), type);
  }
  return true;
}

static const char *skip_digits(const char *at) {
  size_t digits = strspn(at, "0123456789");
  return at + (digits <= MOST_DIGITS ? digits : 0);
}

/* Gives its end, or NULL if it is none that we know. Lengths, and Vulkan's "v3", mean nothing. */
static const char *parse_conversion(const char *at, conversion *how) {
  how->start = at++;
  at = skip_digits(at + strspn(at, "-+ #0"));
  if (*at == '.')
    at = skip_digits(at + 1);
  how->flags_and_widths = (int)(at - how->start);
  if (at[0] == 'v' && at[1] >= '2' && at[1] <= '4')
    at += 2;
  at += strspn(at, "hl");
  how->letter = *at;
  return *at && strchr("cdiuoxXaAeEfFgG", *at) ? at + 1 : NULL;
}

void gt_write_message(FILE *line, const char *format, const uint32_t *words, size_t count) {
  arguments rest = {words, words + count};
  for (const char *at = format; *at && strcmp(at, "\n") != 0;) {
    conversion how;
    const char *end = *at == '%' ? parse_conversion(at, &how) : NULL;
    if (end && write_argument(line, how, &rest)) {
      at = end;
      continue;
    }
    fputc(*at, line);
    at += at[0] == '%' && at[1] == '%' ? 2 : 1;
  }
  for (bool is_whole = true; is_whole && rest.next < rest.end;) {
    fputc(' ', line);
    is_whole = write_argument(line, (conversion){"%", 1}, &rest);
  }
  fputc('\n', line);
}
