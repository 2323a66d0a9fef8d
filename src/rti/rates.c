/* The update rates that this federate has subscribed with. */
#include "rti/internal.h"

static uint64_t rate_key(uint32_t class_id, uint32_t attribute) {
    return (uint64_t)class_id << 32 | attribute;
}

weft_status weft_lrc_set_update_rate(weft_lrc *lrc, uint32_t class_id, const weft_attribute *attributes,
                                     size_t count, double hertz) {
    for (size_t i = 0; i < count; i++) {
        uint64_t key = rate_key(class_id, attributes[i].id);
        free(weft_map_remove(&lrc->in.rates, key));
        if (hertz <= 0) continue;
        double *rate = malloc(sizeof *rate);
        if (!rate || !weft_map_add(&lrc->in.rates, key, rate)) {
            free(rate);
            return weft_fail_memory();
        }
        *rate = hertz;
    }
    return WEFT_OK;
}

weft_status weft_lrc_attribute_update_rate(const weft_lrc *lrc, uint64_t instance, weft_attribute attribute,
                                           double *hertz) {
    weft_known *known;
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_attributes(lrc, known->known_class, &attribute, 1));
    const weft_declaration *declaration =
        weft_member_declaration(lrc->in.self, WEFT_OBJECTS, known->known_class);
    const double *rate = weft_map_get(&lrc->in.rates, rate_key(known->known_class, attribute.id));
    *hertz = rate && declaration && weft_set_has(&declaration->subscribed, attribute.id) ? *rate : 0;
    return WEFT_OK;
}
