/* A leaf on a sheet of many is a few pixels wide to the network, so it is cropped out and seen
 * again, as large as a leaf photographed alone. A large leaf is seen again if its spots may be too
 * small for the first pass. */
#pragma once

#include "methods/lesion-evidence/inference.h"

#include <agriseg/stage.h>

/* If there are such leaves, replaces @evidence by finer planes. @job is ags_evidence_stage's. */
void ags_look_at_small_leaves (const AgsJob *job, AgsSubject subject, AgsEvidence *evidence);
