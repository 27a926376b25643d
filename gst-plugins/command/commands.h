/* The subcommands. Each gets the arguments from its own name on, and returns an ExitStatus. */
#pragma once

/* clang-format off */
#define FOR_EACH_COMMAND(X) \
  X ("segment", command_segment, "Find and measure lesions, pests or fruit") \
  X ("measure", command_measure, "Measure masks or outlines that you supply") \
  X ("eval", command_eval, "Score methods against labelled pictures") \
  X ("train", command_train, "Train a model that finds your own targets") \
  X ("train-disease", command_train_disease, "Train a model that names diseases") \
  X ("classify", command_classify, "Name each leaf's disease") \
  X ("export-libsvm", command_export_libsvm, "Write a disease model in libsvm's format") \
  /* end */
/* clang-format on */

#define DECLARE_COMMAND(name, function, summary) int function (int argc, char **argv);
FOR_EACH_COMMAND (DECLARE_COMMAND)
