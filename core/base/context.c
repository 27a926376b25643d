/* Recycles blocks because malloc hands large ones back to the kernel, and faulting them in again
 * costs more than most stages do. */
#include <agriseg/context.h>

#include <string.h>

/* AddressSanitizer sees only the allocation, so it is told which part of it a caller may touch. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define GUARD ALIGNMENT
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#define GUARD 0
#endif

enum {
  ALIGNMENT = 64,
  IDLE_FRAMES = 4,
  N_SIZE_CLASSES = 65,
};

/* Lies GUARD bytes before the memory that callers see. */
typedef struct {
  GList link;
  gpointer allocation;
  AgsContext *context;
  gsize size;
  guint freed_at_frame;
} Block;

struct _AgsContext {
  int n_threads;
  GMutex lock;
  /* By the number of bits in their size; most recently freed first, so likeliest to be in cache. */
  GQueue idle[N_SIZE_CLASSES];
  guint frame;
};

AgsContext *
ags_context_new (int n_threads)
{
  AgsContext *context = g_atomic_rc_box_new0 (AgsContext);

  g_mutex_init (&context->lock);
  ags_context_set_threads (context, n_threads);
  return context;
}

static void
free_oldest_block (GQueue *idle)
{
  Block *block = g_queue_pop_tail_link (idle)->data;

  g_free (block->allocation);
}

static void
context_clear (gpointer data)
{
  AgsContext *context = data;

  for (GQueue *idle = context->idle; idle < context->idle + N_SIZE_CLASSES; idle++)
    while (idle->length)
      free_oldest_block (idle);
  g_mutex_clear (&context->lock);
}

void
ags_context_unref (AgsContext *context)
{
  g_atomic_rc_box_release_full (context, context_clear);
}

void
ags_context_set_threads (AgsContext *context, int n_threads)
{
  context->n_threads = n_threads > 0 ? n_threads : (int) g_get_num_processors ();
}

int
ags_context_get_threads (const AgsContext *context)
{
  return context->n_threads;
}

void
ags_context_trim (AgsContext *context)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&context->lock);

  context->frame++;
  for (GQueue *idle = context->idle; idle < context->idle + N_SIZE_CLASSES; idle++) {
    for (Block *oldest; (oldest = g_queue_peek_tail (idle));) {
      if (context->frame - oldest->freed_at_frame <= IDLE_FRAMES)
        break;
      free_oldest_block (idle);
    }
  }
}

static Block *
take_idle_block (AgsContext *context, gsize size)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&context->lock);

  for (guint bits = g_bit_storage (size); bits <= g_bit_storage (size + size / 2); bits++) {
    for (GList *link = context->idle[bits].head; link; link = link->next) {
      Block *block = link->data;

      if (block->size >= size && block->size <= size + size / 2) {
        g_queue_unlink (&context->idle[bits], link);
        return block;
      }
    }
  }
  return NULL;
}

gpointer
ags_alloc (AgsContext *context, gsize size)
{
  Block *block = take_idle_block (context, size);

  if (!block) {
    gsize total = sizeof (Block) + GUARD + ALIGNMENT + size;
    guint8 *allocation = g_malloc (total);
    guint8 *unaligned = allocation + sizeof (Block);

    block = (Block *) (unaligned + -(guintptr) unaligned % ALIGNMENT) - 1;
    *block = (Block){ .link.data = block, .allocation = allocation, .size = size };
    ASAN_POISON_MEMORY_REGION (block + 1, allocation + total - (guint8 *) (block + 1));
  }

  guint8 *memory = (guint8 *) (block + 1) + GUARD;

  block->context = g_atomic_rc_box_acquire (context);
  ASAN_UNPOISON_MEMORY_REGION (memory, size);
  return memory;
}

gpointer
ags_alloc0 (AgsContext *context, gsize size)
{
  return memset (ags_alloc (context, size), 0, size);
}

void
ags_free (gpointer memory)
{
  if (!memory)
    return;

  Block *block = (Block *) ((guint8 *) memory - GUARD) - 1;
  AgsContext *context = g_steal_pointer (&block->context);

  g_assert (context); /* or it is freed twice */
  ASAN_POISON_MEMORY_REGION (memory, block->size);
  g_mutex_lock (&context->lock);
  block->freed_at_frame = context->frame;
  g_queue_push_head_link (&context->idle[g_bit_storage (block->size)], &block->link);
  g_mutex_unlock (&context->lock);
  ags_context_unref (context);
}
