/* Using libxml2 inside a program that may use it too. */
#ifndef WEFT_FOM_LIBXML_H
#define WEFT_FOM_LIBXML_H

#include <libxml/parser.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError weft_xml_error;
#else
typedef xmlError weft_xml_error;
#endif

typedef struct {
    xmlStructuredErrorFunc handler;
    void *context;
} weft_xml_scope;

/* libxml2 reports encoding and memory errors past the parser's own handler, and prints them unless the thread
 * has one. So the calling thread's handler is ours (NULL: one that drops them) until weft_xml_leave. */
weft_xml_scope weft_xml_enter(xmlStructuredErrorFunc handler, void *context);
void weft_xml_leave(weft_xml_scope outer);

#endif
