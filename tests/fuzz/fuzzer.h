/* What libFuzzer calls with each input, and a file for the readers that take a path. */
#pragma once

#include <glib.h>

#include <stdio.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

/* Calls @read with the path of a temporary file that holds the input. */
static inline int
fuzz_as_file (const guint8 *data, size_t size, void (*read) (const char *path, size_t size))
{
  g_autofree char *path = NULL;
  int file = g_file_open_tmp (NULL, &path, NULL);

  if (write (file, data, size) == (gssize) size)
    read (path, size);
  close (file);
  remove (path);
  return 0;
}
