/* Prints what it hears of populations until one is removed. Run it in the folder of meadow.xml. */
#include <stdio.h>
#include <string.h>
#include <weft/rti.h>

static void on_event(void *user, const weft_event *event) {
    bool *done = user;
    double count;
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER: printf("Discovered %s.\n", event->discover.name); break;
    case WEFT_EVENT_REFLECT:
        if (event->reflect.values[0].size != sizeof count) break;
        memcpy(&count, event->reflect.values[0].data, sizeof count);
        printf("Its size is %g.\n", count);
        break;
    case WEFT_EVENT_REMOVE:
        puts("It is gone.");
        *done = true;
        break;
    default: break;
    }
}

int main(void) {
    weft_rti *rti = NULL;
    weft_object_class population;
    weft_attribute size;
    weft_create_options fom = {.modules = (const char *[]){"meadow.xml", NULL}};
    bool done = false;

    bool failed = weft_connect(&(weft_connect_options){.handler = on_event, .user = &done}, &rti) ||
                  weft_join(rti, "census", &(weft_join_options){.create = &fom}, NULL) ||
                  weft_find_object_class(rti, "Population", &population) ||
                  weft_find_attribute(rti, population, "Size", &size) ||
                  weft_subscribe_attributes(rti, population, &size, 1, NULL);

    if (!failed) puts("Waiting for a publisher.");
    while (!failed && !done) {
        fflush(stdout);
        failed = weft_poll(rti, 1.0, NULL);
    }
    if (failed) fprintf(stderr, "subscriber: %s\n", weft_error_message());

    /* The last to leave destroys the federation. For the others that is refused, which does no harm. */
    weft_resign(rti, WEFT_RESIGN_NO_ACTION);
    weft_destroy_federation(rti, "census");
    weft_close(rti);
    return failed;
}
