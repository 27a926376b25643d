/* How the record spells numbers and text. */
#include <agriseg/record.h>

#include <json-glib/json-glib.h>

#include <math.h>
#include <string.h>

static AgsAnalysis *
new_analysis (void)
{
  AgsAnalysis *analysis = ags_analysis_new (64, 48);

  ags_analysis_take_findings (analysis, ags_findings_new ());
  return analysis;
}

static void
assert_holds (const GString *text, const char *part)
{
  if (!strstr (text->str, part))
    g_error ("%s lacks %s", text->str, part);
}

static void
test_numbers (void)
{
  static const struct {
    double value;
    const char *text;
  } cases[] = { { 0.93, "0.93" }, { 9.99996, "10" }, { 0.0401, "0.0401" }, { -1e-9, "0" },
    { -2.5, "-2.5" }, { 1e15, "1000000000000000" }, { NAN, "null" }, { INFINITY, "null" } };
  g_autoptr (AgsAnalysis) analysis = new_analysis ();

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) json = g_string_new (NULL);
    g_autofree char *expected = g_strdup_printf ("\"severity\":%s,", cases[i].text);

    analysis->findings->severity = cases[i].value;
    ags_record_append_json (&(AgsRecord){ .pts = G_MAXINT64, .analysis = analysis }, json);
    assert_holds (json, expected);
    assert_holds (json, "\"pts\":9223372036854775807,");
  }
}

static void
test_later_stages_fields (void)
{
  g_autoptr (AgsAnalysis) analysis = new_analysis ();
  g_autoptr (GString) text = g_string_new (NULL);
  AgsRegion *region = ags_findings_add_region (analysis->findings);
  AgsRecord record = { .pts = -1, .analysis = analysis };

  analysis->findings->count = 0;
  region->track = 7;
  region->diameter = 0.08;
  memcpy (region->position, (double[]){ -0.1, 0, 0.8 }, sizeof region->position);
  g_array_append_vals (analysis->findings->leaves, &(AgsLeaf){ .disease = { "canker", 0.93 } }, 1);
  ags_record_append_json (&record, text);
  ags_record_append_csv (&record, AGS_TABLE_REGIONS, text);
  ags_record_append_csv (&record, AGS_TABLE_FRAMES, text);
  assert_holds (text, "\"pts\":null");
  assert_holds (text, "\"disease\":{\"label\":\"canker\",\"confidence\":0.93},\"count\":0");
  assert_holds (text, "\"track\":7,\"position\":[-0.1,0,0.8],\"diameter\":0.08");
  assert_holds (text, ",7,-0.1,0,0.8,0.08,");
  assert_holds (text, ",canker,0.93,0,");
}

static void
test_every_byte_in_json (void)
{
  g_autoptr (AgsAnalysis) analysis = new_analysis ();
  g_autoptr (GString) json = g_string_new (NULL);
  char name[256] = { 0 };

  for (int i = 1; i < 256; i++)
    name[i - 1] = (char) i;
  ags_record_append_json (&(AgsRecord){ name, .analysis = analysis }, json);

  g_autoptr (JsonNode) parsed = json_from_string (json->str, NULL);
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  g_assert_cmpstr (
      json_object_get_string_member (json_node_get_object (parsed), "source"), ==, valid);
  for (gsize i = 0; i < json->len - 1; i++)
    g_assert_cmpint ((guchar) json->str[i], >=, ' ');
}

static void
test_csv_text (void)
{
  static const char *const cases[][2] = { { "叶.jpg", "叶.jpg" }, { "=1+1", "'=1+1" },
    { "@a,b", "\"'@a,b\"" }, { "a \"b\"\n", "\"a \"\"b\"\"\n\"" }, { "caf\xe9", "caf\uFFFD" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) cell = g_string_new (NULL);

    ags_csv_append_text (cell, cases[i][0]);
    g_assert_cmpstr (cell->str, ==, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/numbers", test_numbers);
  g_test_add_func ("/record/later-stages-fields", test_later_stages_fields);
  g_test_add_func ("/record/every-byte-in-json", test_every_byte_in_json);
  g_test_add_func ("/record/csv-text", test_csv_text);
  return g_test_run ();
}
