#pragma once

#include <glib.h>
#include <libsvm/svm.h>

typedef struct svm_model SvmModel;

/* svm_train (), without its chatter on standard output. The model points into @problem's rows. */
G_GNUC_INTERNAL SvmModel *ags_svm_train (
    const struct svm_problem *problem, const struct svm_parameter *parameter);

G_GNUC_INTERNAL void ags_svm_free (SvmModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SvmModel, ags_svm_free)
