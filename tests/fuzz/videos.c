/* Checks the input as a video's container. GStreamer reads all the rest of a video. */
#include "fuzzer.h"
#include "pipeline/container.h"

static void
check (const char *path, size_t size)
{
  ContainerState state = container_check (path);

  g_assert (size > 0 || state == CONTAINER_UNKNOWN);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  return fuzz_as_file (data, size, check);
}
