/* Publishes a population that doubles ten times. Start `subscriber` first, in the folder of meadow.xml. */
#include <stdio.h>
#include <weft/rti.h>

int main(void) {
    weft_rti *rti = NULL;
    weft_object_class population;
    weft_attribute size;
    weft_instance hares;
    weft_create_options fom = {.modules = (const char *[]){"meadow.xml", NULL}};

    /* A call returns WEFT_OK, which is zero, or leaves a message that says what went wrong. */
    bool failed = weft_connect(NULL, &rti) ||
                  weft_join(rti, "census", &(weft_join_options){.create = &fom}, NULL) ||
                  weft_find_object_class(rti, "Population", &population) ||
                  weft_find_attribute(rti, population, "Size", &size) ||
                  weft_publish_attributes(rti, population, &size, 1) ||
                  weft_register_instance(rti, population, NULL, &hares);

    for (int generation = 0; generation <= 10 && !failed; generation++) {
        double count = 2 << generation;
        failed = weft_update(rti, hares, &(weft_attribute_value){size, &count, sizeof count}, 1, NULL);
    }
    if (failed) fprintf(stderr, "publisher: %s\n", weft_error_message());
    weft_close(rti); /* resigns, which deletes the instance */
    return failed;
}
