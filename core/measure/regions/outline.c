/* The outline walks from the end of one run to the next, so its cost is not the perimeter's. */
#include "measure/regions/measure.h"

#include <stdlib.h>

typedef struct {
  int run;
  gboolean down; /* its right end, which the walk passes going down; else its left */
} Side;

static inline Side
next_side (AgsShape shape, const AgsNeighbours *neighbours, Side side)
{
  const AgsRun *runs = shape.runs;
  int i = side.run, across = side.down ? neighbours[i].last_below : neighbours[i].first_above;

  if (across < 0)
    return (Side){ i, !side.down };
  if (side.down) {
    gboolean turns = runs[i + 1].y == runs[i].y && runs[i + 1].begin <= runs[across].end;

    return turns ? (Side){ i + 1, FALSE } : (Side){ across, TRUE };
  }

  gboolean turns = runs[i - 1].y == runs[i].y && runs[i - 1].end >= runs[across].begin;

  return turns ? (Side){ i - 1, TRUE } : (Side){ across, FALSE };
}

static inline AgsVertex
middle_of (AgsShape shape, Side side)
{
  const AgsRun *run = &shape.runs[side.run];

  return (AgsVertex){ 2 * (side.down ? run->end : run->begin) - 1, 2 * run->y };
}

int
ags_outline_trace (AgsShape shape, const AgsNeighbours *neighbours, AgsVertex *outline)
{
  Side side = { 0, FALSE };
  int count = 0;

  do {
    Side next = next_side (shape, neighbours, side);
    AgsVertex from = middle_of (shape, side), to = middle_of (shape, next);
    int between = from.y + (side.down ? 1 : -1), inwards = to.x > from.x ? 1 : -1;
    int pixels = abs (to.x - from.x) / 2;

    outline[count] = from;
    outline[count + 1] = (AgsVertex){ from.x + inwards, between };
    outline[count + 2] = (AgsVertex){ to.x - inwards, between };
    count += pixels > 1 ? 3 : from.y == to.y ? 2 : 1;
    side = next;
  } while (side.run != 0 || side.down);
  return count;
}
