/* A record holds thousands of numbers, and printf would cost more than measuring them did. */
#include "measure/record/fields.h"

#include <math.h>

/* Writes backwards from @end, and returns the start. */
static char *
put_digits (char *end, guint64 digits, int at_least)
{
  for (; digits || at_least > 0; digits /= 10, at_least--)
    *--end = (char) ('0' + digits % 10);
  return end;
}

static char *
put_number (char *end, double number, int decimals)
{
  guint64 whole = (guint64) fabs (number), one = 1;

  for (int i = 0; i < decimals; i++)
    one *= 10;

  guint64 fraction = llrint ((fabs (number) - (double) whole) * (double) one);

  whole += fraction / one;
  fraction %= one;
  if (fraction) {
    for (; fraction % 10 == 0; fraction /= 10)
      decimals--;
    end = put_digits (end, fraction, decimals);
    *--end = '.';
  }
  end = put_digits (end, whole, 1);
  if (number < 0 && (whole || fraction))
    *--end = '-';
  return end;
}

void
ags_append_numeric (GString *out, const AgsValue *value)
{
  char text[40], *end = text + sizeof text;

  if (value->type == AGS_VALUE_FLAG) {
    g_string_append (out, value->integer ? "true" : "false");
    return;
  }

  const char *start = value->type != AGS_VALUE_NUMBER
      ? put_digits (end, value->integer, 1)
      : put_number (end, value->number, value->decimals);

  g_string_append_len (out, start, end - start);
}
