/* The test scenes. Each is drawn once, larger than the frame, which is a moving window on it. */
#pragma once

#include "canvas.h"

#include <agriseg/analysis.h>
#include <agriseg/stage.h>

typedef enum {
  SCENE_LESIONS,
  SCENE_HEALTHY,
  SCENE_BLIGHT,
  SCENE_PESTS,
  SCENE_APPLES,
  SCENE_CANKER,
  SCENE_SOIL,
} SceneKind;

typedef enum {
  BACKDROP_BOARD,
  BACKDROP_SOIL,
} Backdrop;

typedef struct {
  SceneKind scene;
  Backdrop backdrop;
  int seed, leaves, objects, object_size;
} SceneParams;

extern const AgsParam scene_params[];

/* Draws the scene for frames of the given size. */
Canvas *scene_draw (const SceneParams *params, int width, int height);

/* The part of @canvas that a frame shows at @time, which counts frames. */
AgsRect scene_window (
    const SceneParams *params, const Canvas *canvas, int width, int height, double time);

/* The mask, the objects and, where there is a host, the leaf plane. */
AgsAnalysis *scene_truth (
    AgsContext *context, const SceneParams *params, const Canvas *canvas, AgsRect window);
