/* One team as a federate: all that the game asks of the RTI. */
#ifndef FIGHTGAME_TEAM_H
#define FIGHTGAME_TEAM_H

#include "mailbox.h"

enum { EVENT_KINDS = WEFT_EVENT_OWNED_BY_RTI + 1 };

typedef struct {
    school yard;
    weft_rti *rti;
    handles fom;
    mailbox mail;
    weft_region radio;
    double time;
    unsigned meetings;
    unsigned unclaimed[EVENT_KINDS]; /* events that have come and that nobody has waited for yet */
} team;

/* Returns once the other team is there too. */
void join_fight(team *self, const char *fed_file, bool immediate);
void leave_fight(team *self);

/* These are time-stamped, and reach the other team in the next step. */
void send_splat(team *self, const student *target);
void call_target(team *self, const student *target);
void send_update(team *self, const student *who);
void send_home(team *self, student *who);
/* Returns with all that the other team sent for the step applied to the yard. */
void take_step(team *self);

/* These are not time-stamped, so a meeting must follow before the next step. */
void tune_radio(team *self, uint32_t channel);
void give_attributes(team *self, student *who, attribute_set set);
void take_attributes(team *self, student *who, attribute_set set);
/* Returns once both teams have called it. */
void meet(team *self);

#endif
