#include <agriseg/context.h>

GQuark
ags_error_quark (void)
{
  return g_quark_from_static_string ("agriseg-error");
}
