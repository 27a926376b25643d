/* The definitions that the median and Otsu's threshold are held to. */
#pragma once

#include <agriseg/frame.h>

AgsPlane *naive_median (AgsContext *context, const AgsPlane *in);

/* The first level of the upper class; of equally good ones, the middle. */
int naive_otsu (const int counts[256]);
