#include "pipeline/container.h"

#include <glib/gstdio.h>

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define HEADER_SIZE 16
#define TS_PACKET 188
#define TS_SYNC 0x47

typedef struct {
  int fd;
  guint64 size;
} File;

typedef struct {
  guint8 bytes[HEADER_SIZE]; /* zeros past the file's end */
} Header;

static Header
read_at (const File *file, guint64 offset)
{
  Header header = { 0 };

  return pread (file->fd, header.bytes, HEADER_SIZE, (off_t) offset) < 0 ? (Header){ 0 } : header;
}

/* GStreamer's macros load unaligned words, which is undefined. */
static guint64
big_endian (int length, const guint8 *bytes)
{
  guint64 number = 0;

  for (int i = 0; i < length; i++)
    number = number << 8 | bytes[i];
  return number;
}

static gboolean
is_one_of (const guint8 *type, const char *types)
{
  for (; *types; types += 4)
    if (memcmp (type, types, 4) == 0)
      return TRUE;
  return FALSE;
}

/* Phones append data of their own, so only a box of the video's counts as cut. */
static ContainerState
check_boxes (const File *file)
{
  for (guint64 at = 0, size; at < file->size; at += size) {
    Header box = read_at (file, at);

    size = big_endian (4, box.bytes);
    size = size == 1 ? big_endian (8, box.bytes + 8) : size;
    if (size < 8)
      return CONTAINER_UNKNOWN;
    if (size > file->size - at)
      return is_one_of (box.bytes + 4, "mdatmoovmoof") ? CONTAINER_TRUNCATED : CONTAINER_WHOLE;
  }
  return CONTAINER_WHOLE;
}

/* An AVI file over a gigabyte is several RIFF chunks. */
static ContainerState
check_riff (const File *file)
{
  guint64 at = 0;

  for (Header chunk; chunk = read_at (file, at), is_one_of (chunk.bytes, "RIFF");) {
    guint32 size = GUINT32_SWAP_LE_BE ((guint32) big_endian (4, chunk.bytes + 4));

    if (size == G_MAXUINT32)
      return CONTAINER_UNKNOWN;
    at += 8 + (guint64) size;
  }
  return at > file->size ? CONTAINER_TRUNCATED : CONTAINER_WHOLE;
}

/* The EBML header and then the segment. Each has four bytes of id, and a size whose first set bit
 * tells its length. A live recording leaves that size all ones. */
static ContainerState
check_matroska (const File *file)
{
  guint64 at = 0;

  for (int i = 0; i < 2 && at < file->size; i++) {
    Header element = read_at (file, at);
    int length = 9 - (int) g_bit_storage (element.bytes[4]);
    guint64 ones = ((guint64) 1 << 7 * length) - 1;
    guint64 size = big_endian (8, element.bytes + 4) >> (64 - 8 * length) & ones;

    if (size == ones)
      return CONTAINER_UNKNOWN;
    at += 4 + length + size;
  }
  return at > file->size ? CONTAINER_TRUNCATED : CONTAINER_WHOLE;
}

/* Each tag has a header of 11 bytes, and is followed by its size. */
static ContainerState
check_flv (const File *file)
{
  guint64 size = big_endian (4, read_at (file, file->size - 4).bytes);

  return size + 4 < file->size &&
          big_endian (3, read_at (file, file->size - 4 - size).bytes + 1) + 11 == size
      ? CONTAINER_WHOLE
      : CONTAINER_TRUNCATED;
}

static ContainerState
check_file (const File *file)
{
  Header first = read_at (file, 0);

  if (is_one_of (first.bytes + 4, "ftypmoovmdatwide"))
    return check_boxes (file);
  if (is_one_of (first.bytes, "RIFF"))
    return check_riff (file);
  if (is_one_of (first.bytes, "\x1a\x45\xdf\xa3"))
    return check_matroska (file);
  if (is_one_of (first.bytes, "FLV\x01"))
    return check_flv (file);

  /* Camcorders put four bytes of time before each packet. */
  for (int before = 0; before <= 4; before += 4) {
    int packet = before + TS_PACKET;

    if (first.bytes[before] == TS_SYNC && read_at (file, packet).bytes[before] == TS_SYNC)
      return file->size % packet ? CONTAINER_TRUNCATED : CONTAINER_WHOLE;
  }
  return CONTAINER_UNKNOWN;
}

ContainerState
container_check (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return CONTAINER_UNKNOWN;

  File file = { open (path, O_RDONLY | O_CLOEXEC), status.st_size };

  if (file.fd < 0)
    return CONTAINER_UNKNOWN;

  ContainerState state = check_file (&file);

  close (file.fd);
  return state;
}
