#include "fom/libxml.h"

#include <pthread.h>

static void drop(void *context, weft_xml_error *error) {
    (void)context;
    (void)error;
}

weft_xml_scope weft_xml_enter(xmlStructuredErrorFunc handler, void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    weft_xml_scope outer = {xmlStructuredError, xmlStructuredErrorContext};
    xmlSetStructuredErrorFunc(context, handler ? handler : drop);
    return outer;
}

void weft_xml_leave(weft_xml_scope outer) {
    xmlResetLastError();
    xmlSetStructuredErrorFunc(outer.context, outer.handler);
}
