/* Pascal VOC XML: a file for each picture, with a <bndbox> for each <object>. Roboflow adds a
 * <polygon>. Coordinates are taken as written, since CVAT and LabelImg do not count from 1. */
#include "cli/cli.h"
#include "labels/annotation.h"
#include "labels/text.h"

#include <libxml/parser.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlParserCtxt, xmlFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)

static gboolean
is_element (const xmlNode *node, const char *name)
{
  return node->type == XML_ELEMENT_NODE && g_str_equal (node->name, name);
}

static xmlNode *
child (const xmlNode *parent, const char *name)
{
  xmlNode *node = parent ? parent->children : NULL;

  while (node && !is_element (node, name))
    node = node->next;
  return node;
}

/* Empty without a @node. */
static char *
text_of (const xmlNode *node)
{
  xmlChar *content = node ? xmlNodeGetContent (node) : NULL;
  char *text = g_strstrip (g_strdup (content ? (const char *) content : ""));

  xmlFree (content);
  return text;
}

static gboolean
number_of (const xmlNode *node, double *number)
{
  g_autofree char *text = text_of (node);

  return number_parse (text, number);
}

static double
number_or_zero (const xmlNode *parent, const char *name)
{
  double number;

  return number_of (child (parent, name), &number) ? CLAMP (number, 0, G_MAXINT) : 0;
}

static gboolean
read_polygon (xmlNode *polygon, Shape *shape, GError **error)
{
  for (xmlNode *node = xmlFirstElementChild (polygon); node; node = xmlNextElementSibling (node)) {
    double number;

    if ((char) node->name[0] != "xy"[shape->numbers->len % 2] || !number_of (node, &number))
      return bad_data (error, "its <polygon> is not <x1>, <y1>, <x2> and so on");
    g_array_append_val (shape->numbers, number);
  }
  return TRUE;
}

static gboolean
read_object (const xmlNode *object, Annotation *annotation, GError **error)
{
  static const char *const corners[] = { "xmin", "ymin", "xmax", "ymax" };
  g_autofree char *name = text_of (child (object, "name"));
  xmlNode *polygon = child (object, "polygon");
  Shape *shape = annotation_add (annotation, polygon ? SHAPE_POLYGON : SHAPE_BOX, name);
  double v[4];

  shape->is_ignored = number_or_zero (object, "difficult") != 0;
  if (!*name)
    return bad_data (error, "it has no <name>");
  if (polygon)
    return read_polygon (polygon, shape, error);
  for (int i = 0; i < 4; i++)
    if (!number_of (child (child (object, "bndbox"), corners[i]), &v[i]))
      return bad_data (error, "it has no <bndbox> with a number as <%s>", corners[i]);
  g_array_append_vals (shape->numbers, v, 4);
  return (v[2] >= v[0] && v[3] >= v[1]) ||
      bad_data (error, "the box has a negative width or height");
}

gboolean
read_voc (const char *text, GPtrArray *annotations, GError **error)
{
  g_autoptr (xmlParserCtxt) parser = xmlNewParserCtxt ();
  /* UTF-16 has been converted already, whatever the file declares. */
  gboolean is_utf8 = g_utf8_validate (text, -1, NULL);
  g_autoptr (xmlDoc) document =
      xmlCtxtReadMemory (parser, text, (int) MIN (strlen (text), G_MAXINT), NULL, NULL,
          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
              (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
  const xmlError *failure = xmlCtxtGetLastError (parser);
  const xmlNode *root = document ? xmlDocGetRootElement (document) : NULL;

  if (!root) {
    const char *cause = failure && failure->message ? failure->message : "it is empty";

    return bad_data (error, "Bad XML: line %d: %.*s", failure ? failure->line : 1,
        (int) strcspn (cause, "\n"), cause);
  }
  if (document->intSubset && document->intSubset->entities)
    return bad_data (error, "It declares XML entities, which labels have no use for");
  if (!is_element (root, "annotation"))
    return bad_data (error,
        "It starts with <%s>, not Pascal VOC's <annotation>: export as Pascal VOC or COCO",
        root->name);

  Annotation *annotation = annotations_add (annotations, NULL);

  annotation->width = number_or_zero (child (root, "size"), "width");
  annotation->height = number_or_zero (child (root, "size"), "height");
  for (const xmlNode *node = root->children; node; node = node->next)
    if (is_element (node, "object") && !read_object (node, annotation, error)) {
      g_prefix_error (error, "Object %u: ", annotation->shapes->len);
      return FALSE;
    }
  return TRUE;
}
