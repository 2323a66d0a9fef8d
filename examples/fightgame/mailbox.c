#include "mailbox.h"

#include <arpa/inet.h>
#include <string.h>

#include "must.h"

static uint32_t read_number(const void *data, size_t size) {
    uint32_t big_endian;
    if (size != sizeof big_endian) fail("a number does not have 32 bits");
    memcpy(&big_endian, data, size);
    return ntohl(big_endian);
}

static void read_text(letter *news, const void *data, size_t size) {
    if (size) memcpy(news->text, data, size < TEXT_SIZE ? size : TEXT_SIZE - 1);
}

static void read_update(letter *news, const handles *fom, const weft_event *event) {
    news->instance = event->reflect.instance;
    read_text(news, event->message.tag.data, event->message.tag.size);
    for (size_t i = 0; i < event->reflect.count; i++) {
        const weft_attribute_value *value = &event->reflect.values[i];
        for (int which = 0; which < VALUE_COUNT; which++)
            if (value->attribute.id == fom->attributes[which].id) {
                news->attributes |= 1U << which;
                news->values[which] = read_number(value->data, value->size);
            }
    }
}

static void read_interaction(letter *news, const handles *fom, const weft_event *event) {
    news->interaction_class = event->interaction.interaction_class;
    for (size_t i = 0; i < event->interaction.count; i++) {
        const weft_parameter_value *value = &event->interaction.values[i];
        if (value->parameter.id == fom->ensuing_mess.id)
            news->mess = read_number(value->data, value->size);
        else
            read_text(news, value->data, value->size);
    }
}

static void read_ownership(letter *news, const handles *fom, const weft_event *event) {
    news->instance = event->about.instance;
    for (size_t i = 0; i < event->about.count; i++)
        for (int which = 0; which < ATTRIBUTE_COUNT; which++)
            if (event->about.attributes[i].id == fom->attributes[which].id) news->attributes |= 1U << which;
}

void post_letter(void *user, const weft_event *event) {
    mailbox *box = user;
    letter *news = calloc(1, sizeof *news);
    if (!news) fail("out of memory");
    news->kind = event->kind;
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER:
        news->instance = event->discover.instance;
        read_text(news, event->discover.name, strlen(event->discover.name));
        break;
    case WEFT_EVENT_REFLECT: read_update(news, box->fom, event); break;
    case WEFT_EVENT_REMOVE: news->instance = event->removed; break;
    case WEFT_EVENT_INTERACTION: read_interaction(news, box->fom, event); break;
    case WEFT_EVENT_CONFIRM_DIVESTITURE:
    case WEFT_EVENT_OWNERSHIP_ACQUIRED: read_ownership(news, box->fom, event); break;
    case WEFT_EVENT_NAMES_REFUSED: fail("our students' names are taken");
    case WEFT_EVENT_FEDERATE_LOST: fail("the other team has vanished");
    case WEFT_EVENT_CONNECTION_LOST: fail(event->reason);
    default: break;
    }

    pthread_mutex_lock(&box->lock);
    *(box->first ? &box->last->next : &box->first) = news;
    box->last = news;
    pthread_cond_signal(&box->not_empty);
    pthread_mutex_unlock(&box->lock);
}

letter next_letter(mailbox *box, weft_rti *rti) {
    /* Evoked: the handler runs on this thread, inside weft_poll. */
    while (!box->immediate && !box->first) must(weft_poll(rti, 1.0, NULL));

    /* Immediate: the handler runs on a thread of the RTI's, and wakes this one. */
    pthread_mutex_lock(&box->lock);
    while (!box->first) pthread_cond_wait(&box->not_empty, &box->lock);
    letter news = *box->first;
    free(box->first);
    box->first = news.next;
    pthread_mutex_unlock(&box->lock);
    return news;
}

void open_mailbox(mailbox *box, const handles *fom, bool immediate) {
    *box = (mailbox){.immediate = immediate, .fom = fom};
    pthread_mutex_init(&box->lock, NULL);
    pthread_cond_init(&box->not_empty, NULL);
}

void close_mailbox(mailbox *box) {
    while (box->first) next_letter(box, NULL);
    pthread_cond_destroy(&box->not_empty);
    pthread_mutex_destroy(&box->lock);
}
