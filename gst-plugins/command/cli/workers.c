#include "cli/workers.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#define SLOTS_PER_WORKER 8

typedef struct {
  gboolean done;
  gpointer result;
} Slot;

typedef struct {
  const Work *work;
  GMutex lock;
  GCond slot_freed;
  guint next, next_to_deliver, end;
  int n_started;
  Slot *slots;
  guint n_slots;
} Queue;

static atomic_bool stopping;
static atomic_long interruption_time;

static void
on_signal (int number)
{
  long now = time (NULL);

  if (interruption_time && now > interruption_time + 1)
    _exit (128 + number);
  if (!interruption_time)
    interruption_time = now;
  stopping = TRUE;
}

void
work_stop_on_signals (void)
{
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART }, hangup;

  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  sigaction (SIGHUP, NULL, &hangup);
  if (hangup.sa_handler != SIG_IGN) /* as under nohup */
    sigaction (SIGHUP, &action, NULL);
  signal (SIGPIPE, SIG_IGN);
}

void
work_stop (void)
{
  stopping = TRUE;
}

gboolean
work_is_stopping (void)
{
  return stopping;
}

gboolean
work_was_interrupted (void)
{
  return interruption_time != 0;
}

static void
deliver_ready (Queue *queue)
{
  for (Slot *slot; (slot = &queue->slots[queue->next_to_deliver % queue->n_slots])->done;) {
    slot->done = FALSE;
    queue->work->deliver (queue->work->data, queue->next_to_deliver++, slot->result);
    g_cond_broadcast (&queue->slot_freed);
  }
}

static gpointer
run_worker (gpointer data)
{
  Queue *queue = data;

  g_mutex_lock (&queue->lock);
  int worker = queue->n_started++;

  while (queue->next < queue->end && !stopping) {
    if (queue->next - queue->next_to_deliver >= queue->n_slots) {
      g_cond_wait (&queue->slot_freed, &queue->lock);
      continue;
    }

    guint index = queue->next++;

    g_mutex_unlock (&queue->lock);
    gpointer result = queue->work->work (queue->work->data, worker, index);
    g_mutex_lock (&queue->lock);
    queue->slots[index % queue->n_slots] = (Slot){ TRUE, result };
    deliver_ready (queue);
  }
  g_mutex_unlock (&queue->lock);
  return NULL;
}

void
work_in_order (const Work *work, guint begin, guint end, int n_workers)
{
  g_autofree Slot *slots = g_new0 (Slot, (gsize) n_workers * SLOTS_PER_WORKER);
  g_autofree GThread **threads = g_new0 (GThread *, n_workers);
  Queue queue = { work, .next = begin, .next_to_deliver = begin, .end = end, .slots = slots,
    .n_slots = n_workers * SLOTS_PER_WORKER };

  g_mutex_init (&queue.lock);
  g_cond_init (&queue.slot_freed);
  for (int i = 1; i < n_workers; i++)
    threads[i] = g_thread_new ("worker", run_worker, &queue);
  run_worker (&queue);
  for (int i = 1; i < n_workers; i++)
    g_thread_join (threads[i]);
  g_mutex_clear (&queue.lock);
  g_cond_clear (&queue.slot_freed);
}
