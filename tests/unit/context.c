#include <agriseg/context.h>

static void
count_visits (gpointer data, int begin, int end)
{
  g_assert_cmpint (begin % 7, ==, 0);
  for (int i = begin; i < end; i++)
    ((int *) data)[i]++;
}

static void
test_every_item_runs_once (void)
{
  for (int threads = 1; threads <= 4; threads++) {
    g_autoptr (AgsContext) context = ags_context_new (threads);

    for (int count = 0; count < 200; count++) {
      int visits[200] = { 0 };

      ags_parallel_for (context, count, 7, count_visits, visits);
      for (int i = 0; i < 200; i++)
        g_assert_cmpint (visits[i], ==, i < count);
    }
  }
}

static void
test_memory_is_recycled_and_outlives_its_context (void)
{
  AgsContext *context = ags_context_new (1);
  guint8 *first = ags_alloc (context, 100000);
  guintptr address = (guintptr) first;

  g_assert_cmpuint (address % 64, ==, 0);
  ags_free (first);

  ags_autofree guint8 *second = ags_alloc0 (context, 90000);

  g_assert_cmpuint ((guintptr) second, ==, address);
  ags_context_unref (context);
  g_assert_cmpint (second[89999], ==, 0);
}

#ifdef __SANITIZE_ADDRESS__
typedef enum {
  NO_FAULT,
  OVERRUN,
  OVERRUN_OF_RECYCLED,
  UNDERRUN,
  USE_AFTER_FREE,
  N_FAULTS,
} Fault;

static void
commit_fault (Fault fault)
{
  g_autoptr (AgsContext) context = ags_context_new (1);
  volatile int size = 101;

  if (fault == OVERRUN_OF_RECYCLED)
    ags_free (ags_alloc (context, 140));

  volatile guint8 *volatile memory = ags_alloc (context, size);
  int index = fault == OVERRUN || fault == OVERRUN_OF_RECYCLED ? size : size - 1;

  memory[fault == UNDERRUN ? -1 : index] = 1;
  ags_free ((gpointer) memory);
  if (fault == USE_AFTER_FREE)
    memory[0] = 1;
}

static void
test_sanitizer_sees (gconstpointer data)
{
  Fault fault = GPOINTER_TO_INT (data);

  if (g_test_subprocess ()) {
    commit_fault (fault);
    return;
  }
  g_test_trap_subprocess (NULL, 0, 0);
  g_assert_cmpint (g_test_trap_has_passed (), ==, fault == NO_FAULT);
  if (fault != NO_FAULT)
    g_test_trap_assert_stderr ("*AddressSanitizer*");
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/context/every-item-runs-once", test_every_item_runs_once);
  g_test_add_func ("/context/recycling", test_memory_is_recycled_and_outlives_its_context);
#ifdef __SANITIZE_ADDRESS__
  const char *const names[N_FAULTS] = { "/context/sanitizer/no-fault", "/context/sanitizer/overrun",
    "/context/sanitizer/overrun-of-recycled", "/context/sanitizer/underrun",
    "/context/sanitizer/use-after-free" };

  for (int fault = 0; fault < N_FAULTS; fault++)
    g_test_add_data_func (names[fault], GINT_TO_POINTER (fault), test_sanitizer_sees);
#endif
  return g_test_run ();
}
