/* Object management. */
#include "node/connection.h"

/* Makes the call again for as long as it finds a receiver with no room. */
#define SEND(rti, flush, call)                                                                               \
    do {                                                                                                     \
        WEFT_TRY(weft_enter_sending(rti));                                                                   \
        weft_status status;                                                                                  \
        while ((status = (call)) == WEFT_WOULD_WAIT && (status = weft_wait_for_receiver(rti)) == WEFT_OK)    \
            continue;                                                                                        \
        return weft_leave(rti, flush, status);                                                               \
    } while (0)

static const weft_send_options *or_plain(const weft_send_options *options) {
    static const weft_send_options plain;
    return options ? options : &plain;
}

static weft_flush flush_for(const weft_rti *rti, const weft_send_options *options) {
    bool stepping = options && options->time.kind && rti->lrc.in.time.regulation == WEFT_REGULATING;
    return stepping ? WEFT_FLUSH_PATIENTLY : WEFT_FLUSH_LAZILY;
}

weft_status weft_reserve_name(weft_rti *rti, const char *name) {
    SEND(rti, WEFT_FLUSH_LAZILY, weft_lrc_reserve_names(&rti->lrc, &name, 1, false));
}

weft_status weft_reserve_names(weft_rti *rti, const char *const *names, size_t count) {
    SEND(rti, WEFT_FLUSH_LAZILY, weft_lrc_reserve_names(&rti->lrc, names, count, true));
}

weft_status weft_release_name(weft_rti *rti, const char *name) { return weft_release_names(rti, &name, 1); }

weft_status weft_release_names(weft_rti *rti, const char *const *names, size_t count) {
    WEFT_SERVICE(rti, WEFT_FLUSH_LAZILY, weft_lrc_release_names(&rti->lrc, names, count));
}

weft_status weft_register_instance(weft_rti *rti, weft_object_class object_class, const char *name,
                                   weft_instance *instance) {
    WEFT_TRY(weft_require(instance, "place for the instance's handle"));
    SEND(rti, WEFT_FLUSH_LAZILY, weft_lrc_register(&rti->lrc, object_class.id, name, instance));
}

weft_status weft_update(weft_rti *rti, weft_instance instance, const weft_attribute_value *values,
                        size_t count, const weft_send_options *options) {
    SEND(rti, flush_for(rti, options),
         weft_lrc_update(&rti->lrc, instance.id, (const weft_value *)values, count, or_plain(options)));
}

weft_status weft_send_interaction(weft_rti *rti, weft_interaction_class interaction_class,
                                  const weft_parameter_value *values, size_t count,
                                  const weft_send_options *options) {
    SEND(rti, flush_for(rti, options),
         weft_lrc_send_interaction(&rti->lrc, interaction_class.id, (const weft_value *)values, count,
                                   or_plain(options)));
}

weft_status weft_delete_instance(weft_rti *rti, weft_instance instance, const weft_send_options *options) {
    SEND(rti, WEFT_FLUSH_LAZILY, weft_lrc_delete(&rti->lrc, instance.id, or_plain(options)));
}

weft_status weft_request_instance_update(weft_rti *rti, weft_instance instance,
                                         const weft_attribute *attributes, size_t count, weft_bytes tag) {
    SEND(rti, WEFT_FLUSH_LAZILY,
         weft_lrc_request_instance_update(&rti->lrc, instance.id, attributes, count, tag));
}

weft_status weft_request_class_update(weft_rti *rti, weft_object_class object_class,
                                      const weft_attribute *attributes, size_t count, weft_bytes tag) {
    SEND(rti, WEFT_FLUSH_LAZILY,
         weft_lrc_request_class_update(&rti->lrc, object_class.id, attributes, count, tag));
}
