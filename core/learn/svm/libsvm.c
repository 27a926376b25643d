#include "learn/svm/libsvm.h"

static void
say_nothing (const char *text)
{
}

SvmModel *
ags_svm_train (const struct svm_problem *problem, const struct svm_parameter *parameter)
{
  static gsize silenced;

  if (g_once_init_enter (&silenced)) {
    svm_set_print_string_function (say_nothing);
    g_once_init_leave (&silenced, TRUE);
  }
  return svm_train (problem, parameter);
}

void
ags_svm_free (SvmModel *model)
{
  svm_free_and_destroy_model (&model);
}
