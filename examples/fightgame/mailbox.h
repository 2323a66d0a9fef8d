/* Carries the RTI's callbacks to the main thread, which alone touches the game. Nothing else differs
 * between evoked and immediate callbacks. */
#ifndef FIGHTGAME_MAILBOX_H
#define FIGHTGAME_MAILBOX_H

#include <pthread.h>

#include "fom.h"

enum { TEXT_SIZE = 32 };

/* A copy of what matters in an event, whose own pointers last only as long as the callback. */
typedef struct letter {
    struct letter *next;
    weft_event_kind kind;
    weft_instance instance;
    weft_interaction_class interaction_class;
    attribute_set attributes;
    uint32_t values[VALUE_COUNT], mess;
    char text[TEXT_SIZE]; /* a student's name, an update's tag or a radio message */
} letter;

typedef struct {
    bool immediate;
    const handles *fom; /* filled in before anything is subscribed to */
    pthread_mutex_t lock;
    pthread_cond_t not_empty;
    letter *first, *last;
} mailbox;

void open_mailbox(mailbox *box, const handles *fom, bool immediate);
void close_mailbox(mailbox *box);
/* The RTI's handler, with a mailbox as `user`. */
void post_letter(void *user, const weft_event *event);
/* Waits for one. */
letter next_letter(mailbox *box, weft_rti *rti);

#endif
