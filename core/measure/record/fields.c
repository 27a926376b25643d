/* A change here goes into record.schema.json and docs/results.md too; a test checks both. */
#include "measure/record/fields.h"

/* clang-format off */
#define FIELD(name, type, Struct, member, ...) \
  { name, AGS_FIELD_##type, offsetof (Struct, member), __VA_ARGS__ }
#define ELEMENT(name, index, places) \
  { name, AGS_FIELD_NUMBER, (index) * sizeof (double), .decimals = (places) }
#define LIST(name, get_items, item_type, item_fields) \
  { name, AGS_FIELD_LIST, .items = get_items, \
    .members = &(const AgsField){ .type = AGS_FIELD_##item_type, .members = item_fields } }
#define MAP(name, get_items, item_fields) \
  { name, AGS_FIELD_MAP, .items = get_items, .members = item_fields }
/* clang-format on */

#define LENGTH_MM .decimals = 4, .mm_power = 1
#define AREA_MM2 .decimals = 6, .mm_power = 2
#define UNDER(Struct, member) .perspective = offsetof (Struct, member)

static const AgsField box_fields[] = {
  FIELD ("x", INT, AgsRect, x),
  FIELD ("y", INT, AgsRect, y),
  FIELD ("width", INT, AgsRect, width),
  FIELD ("height", INT, AgsRect, height),
  { 0 },
};

static const AgsField point_fields[] = {
  FIELD ("x", NUMBER, AgsPoint, x, .decimals = 2),
  FIELD ("y", NUMBER, AgsPoint, y, .decimals = 2),
  { 0 },
};

static const AgsField colour_fields[] = {
  ELEMENT ("red", 0, 1),
  ELEMENT ("green", 1, 1),
  ELEMENT ("blue", 2, 1),
  { 0 },
};

static const AgsField position_fields[] = {
  ELEMENT ("x", 0, 4),
  ELEMENT ("y", 1, 4),
  ELEMENT ("z", 2, 4),
  { 0 },
};

static const AgsField disease_fields[] = {
  FIELD ("label", TEXT, AgsDiagnosis, label),
  FIELD ("confidence", NUMBER, AgsDiagnosis, confidence, .decimals = 3),
  { 0 },
};

static const AgsField location_fields[] = {
  FIELD ("latitude", NUMBER, AgsLocation, latitude, .decimals = AGS_DEGREE_DECIMALS),
  FIELD ("longitude", NUMBER, AgsLocation, longitude, .decimals = AGS_DEGREE_DECIMALS),
  FIELD ("altitude", NUMBER, AgsLocation, altitude, .decimals = 3),
  { 0 },
};

static const AgsField count_fields[] = {
  FIELD ("class", TEXT, AgsClassCount, class_name),
  FIELD ("count", INT64, AgsClassCount, count),
  { 0 },
};

static const AgsField severity_fields[] = {
  FIELD ("class", TEXT, AgsClassSeverity, class_name),
  FIELD ("severity", NUMBER, AgsClassSeverity, severity, .decimals = 4),
  { 0 },
};

AgsItems
ags_array_items (GArray *array)
{
  return (AgsItems){ array->data, array->len, g_array_get_element_size (array) };
}

static AgsItems
leaves_of (const AgsFindings *findings, gconstpointer owner)
{
  return ags_array_items (findings->leaves);
}

static AgsItems
regions_of (const AgsFindings *findings, gconstpointer owner)
{
  return ags_array_items (findings->regions);
}

static AgsItems
counts_of (const AgsFindings *findings, gconstpointer owner)
{
  return findings->count < 0 ? (AgsItems){ 0 } : ags_array_items (findings->counts);
}

static AgsItems
severities_of (const AgsFindings *findings, gconstpointer owner)
{
  return findings->severities->len ? ags_array_items (findings->severities) : (AgsItems){ 0 };
}

static AgsItems
outline_of (const AgsFindings *findings, gconstpointer owner)
{
  const AgsRegion *region = owner;

  if (!region->n_vertices)
    return (AgsItems){ 0 };
  return (AgsItems){ findings->vertices->data + region->first_vertex * sizeof (AgsPoint),
    region->n_vertices, sizeof (AgsPoint) };
}

const AgsField ags_region_fields[] = {
  FIELD ("id", INT, AgsRegion, id),
  FIELD ("class", TEXT, AgsRegion, class_name),
  FIELD ("box", TUPLE, AgsRegion, box, .members = box_fields),
  FIELD ("centroid", TUPLE, AgsRegion, centroid, .members = point_fields),
  FIELD ("area", NUMBER, AgsRegion, area, .decimals = 2),
  FIELD ("perimeter", NUMBER, AgsRegion, perimeter, .decimals = 2),
  FIELD ("circularity", NUMBER, AgsRegion, circularity, .decimals = 3),
  FIELD ("solidity", NUMBER, AgsRegion, solidity, .decimals = 3),
  FIELD ("major_axis", NUMBER, AgsRegion, major_axis, .decimals = 2),
  FIELD ("minor_axis", NUMBER, AgsRegion, minor_axis, .decimals = 2),
  FIELD ("angle", NUMBER, AgsRegion, angle, .decimals = 1),
  FIELD ("colour", TUPLE, AgsRegion, colour, .members = colour_fields),
  FIELD ("touches_edge", FLAG, AgsRegion, touches_edge),
  FIELD ("leaf", INT, AgsRegion, leaf, .minimum = 1),
  FIELD ("area_mm2", NUMBER, AgsRegion, area, AREA_MM2, UNDER (AgsRegion, perspective)),
  FIELD ("perimeter_mm", NUMBER, AgsRegion, perimeter, LENGTH_MM, UNDER (AgsRegion, perspective)),
  FIELD ("major_axis_mm", NUMBER, AgsRegion, major_axis, LENGTH_MM, UNDER (AgsRegion, perspective)),
  FIELD ("minor_axis_mm", NUMBER, AgsRegion, minor_axis, LENGTH_MM, UNDER (AgsRegion, perspective)),
  FIELD ("confidence", NUMBER, AgsRegion, confidence, .decimals = 3),
  FIELD ("track", INT64, AgsRegion, track, .minimum = 1),
  FIELD ("position", TUPLE, AgsRegion, position, .members = position_fields),
  FIELD ("diameter", NUMBER, AgsRegion, diameter, .decimals = 4),
  FIELD ("confirmed", FLAG, AgsRegion, confirmed),
  FIELD ("velocity", TUPLE, AgsRegion, velocity, .members = point_fields),
  LIST ("outline", outline_of, TUPLE, point_fields),
  { 0 },
};

const AgsField ags_leaf_fields[] = {
  FIELD ("id", INT, AgsLeaf, id),
  FIELD ("box", TUPLE, AgsLeaf, box, .members = box_fields),
  FIELD ("area", NUMBER, AgsLeaf, area, .decimals = 2),
  FIELD ("target_area", NUMBER, AgsLeaf, target_area, .decimals = 2),
  FIELD ("lesion_count", INT, AgsLeaf, lesion_count),
  FIELD ("severity", NUMBER, AgsLeaf, severity, .decimals = 4),
  FIELD ("touches_edge", FLAG, AgsLeaf, touches_edge),
  FIELD ("area_mm2", NUMBER, AgsLeaf, area, AREA_MM2, UNDER (AgsLeaf, perspective)),
  FIELD ("target_area_mm2", NUMBER, AgsLeaf, target_area, AREA_MM2,
      UNDER (AgsLeaf, target_perspective)),
  FIELD ("disease", OBJECT, AgsLeaf, disease, .members = disease_fields),
  FIELD ("track", INT64, AgsLeaf, track, .minimum = 1),
  FIELD ("confirmed", FLAG, AgsLeaf, confirmed),
  { 0 },
};

#define PLACE_FIELDS \
  FIELD ("time", TIME, AgsSummary, record.time), \
      FIELD ("location", OBJECT, AgsSummary, location, .members = location_fields)

/* A table's row for a region or a leaf ends with these. */
#define WARNINGS_FIELD FIELD ("warnings", WARNINGS, AgsSummary, findings.warnings)

const AgsField ags_place_fields[] = { PLACE_FIELDS, WARNINGS_FIELD, { 0 } };

const AgsField ags_frame_fields[] = {
  FIELD ("source", TEXT, AgsSummary, record.source),
  FIELD ("frame", INT64, AgsSummary, record.frame),
  FIELD ("pts", INT64, AgsSummary, record.pts),
  FIELD ("dropped", INT64, AgsSummary, record.dropped),
  FIELD ("analysed_frame", INT64, AgsSummary, analysed_frame),
  FIELD ("width", INT, AgsSummary, width),
  FIELD ("height", INT, AgsSummary, height),
  FIELD ("leaf_area", NUMBER, AgsSummary, findings.leaf_area, .decimals = 2),
  FIELD ("target_area", NUMBER, AgsSummary, findings.target_area, .decimals = 2),
  FIELD ("severity", NUMBER, AgsSummary, findings.severity, .decimals = 4),
  FIELD ("mm_per_pixel", NUMBER, AgsSummary, findings.mm_per_pixel, .decimals = 9),
  FIELD ("leaf_area_mm2", NUMBER, AgsSummary, findings.leaf_area, AREA_MM2,
      UNDER (AgsSummary, findings.leaf_perspective)),
  FIELD ("target_area_mm2", NUMBER, AgsSummary, findings.target_area, AREA_MM2,
      UNDER (AgsSummary, findings.target_perspective)),
  FIELD ("disease", OBJECT, AgsSummary, disease, .members = disease_fields),
  FIELD ("count", INT64, AgsSummary, findings.count),
  FIELD ("leaf_count", INT, AgsSummary, leaf_count),
  FIELD ("region_count", INT, AgsSummary, region_count),
  FIELD ("truncated", FLAG, AgsSummary, findings.truncated),
  MAP ("counts", counts_of, count_fields),
  FIELD ("counted_leaves", INT64, AgsSummary, findings.counted_leaves),
  PLACE_FIELDS,
  WARNINGS_FIELD,
  MAP ("severities", severities_of, severity_fields),
  LIST ("leaves", leaves_of, OBJECT, ags_leaf_fields),
  LIST ("regions", regions_of, OBJECT, ags_region_fields),
  { 0 },
};

const AgsField ags_object_fields[] = {
  FIELD ("source", TEXT, AgsObject, source),
  FIELD ("track", INT64, AgsObject, track),
  FIELD ("class", TEXT, AgsObject, class_name),
  FIELD ("first_frame", INT64, AgsObject, first.frame),
  FIELD ("first_pts", INT64, AgsObject, first.pts),
  FIELD ("first_time", TIME, AgsObject, first.time),
  FIELD ("last_frame", INT64, AgsObject, last.frame),
  FIELD ("last_pts", INT64, AgsObject, last.pts),
  FIELD ("last_time", TIME, AgsObject, last.time),
  FIELD ("sightings", INT64, AgsObject, sightings),
  FIELD ("confidence", NUMBER, AgsObject, confidence, .decimals = 3),
  FIELD ("touches_edge", FLAG, AgsObject, touches_edge),
  FIELD ("area", NUMBER, AgsObject, area, .decimals = 2),
  FIELD ("major_axis", NUMBER, AgsObject, major_axis, .decimals = 2),
  FIELD ("minor_axis", NUMBER, AgsObject, minor_axis, .decimals = 2),
  FIELD ("area_mm2", NUMBER, AgsObject, area, AREA_MM2),
  FIELD ("major_axis_mm", NUMBER, AgsObject, major_axis, LENGTH_MM),
  FIELD ("minor_axis_mm", NUMBER, AgsObject, minor_axis, LENGTH_MM),
  FIELD ("diameter", NUMBER, AgsObject, diameter, .decimals = 4),
  FIELD ("severity", NUMBER, AgsObject, severity, .decimals = 4),
  FIELD ("lesion_count", INT, AgsObject, lesion_count),
  FIELD ("disease", OBJECT, AgsObject, disease, .members = disease_fields),
  FIELD ("frame", INT64, AgsObject, best.frame),
  FIELD ("pts", INT64, AgsObject, best.pts),
  FIELD ("box", TUPLE, AgsObject, box, .members = box_fields),
  FIELD ("position", TUPLE, AgsObject, position, .members = position_fields),
  FIELD ("time", TIME, AgsObject, best.time),
  FIELD ("location", OBJECT, AgsObject, location, .members = location_fields),
  { 0 },
};

AgsSummary
ags_object_summarise (const AgsObject *object)
{
  return (AgsSummary){ .record.columns = object->columns,
    .findings.mm_per_pixel = object->mm_per_pixel };
}

AgsSummary
ags_record_summarise (const AgsRecord *record)
{
  const AgsAnalysis *analysis = record->analysis;
  const GArray *leaves = analysis->findings->leaves;

  return (AgsSummary){
    .record = *record,
    .findings = *analysis->findings,
    .analysed_frame = (gint64) analysis->frame,
    .width = analysis->frame_width,
    .height = analysis->frame_height,
    .leaf_count = (int) leaves->len,
    .region_count = (int) analysis->findings->regions->len,
    .disease = leaves->len ? g_array_index (leaves, AgsLeaf, 0).disease : (AgsDiagnosis){ 0 },
    .location = record->location ? *record->location : AGS_NO_LOCATION,
  };
}
