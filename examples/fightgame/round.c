#include "round.h"

#include <stdio.h>

enum { MOST_BOUGHT_AT_ONCE = 5, HIT_PERCENT = 60, OBEDIENCE_PERCENT = 30, DEFECTION_PERCENT = 15 };

static bool by_chance(school *yard, uint32_t percent) { return roll(yard, 100) < percent; }

/* A mud ball costs one coin. */
static void buy_mud(school *yard, student *who) {
    uint32_t balls = 1 + roll(yard, MOST_BOUGHT_AT_ONCE);
    if (balls > who->values[LUNCH_MONEY]) balls = who->values[LUNCH_MONEY];
    who->values[LUNCH_MONEY] -= balls;
    who->values[AMMO_AMOUNT] += balls;
    printf("  %s buys mud for %u.\n", who->name, balls);
}

static void throw_mud(team *self, student *who, const student *called) {
    school *yard = &self->yard;
    const student *target = by_chance(yard, OBEDIENCE_PERCENT) ? called : pick_student(yard, yard->them);
    bool on_target = by_chance(yard, HIT_PERCENT);
    who->values[AMMO_AMOUNT]--;
    printf("  %s throws %s %s.\n", who->name, on_target ? "straight at" : "wide of", target->name);
    if (on_target) send_splat(self, target);
}

static void attack(team *self) {
    school *yard = &self->yard;
    const student *called = pick_student(yard, yard->them);
    if (!called || !head_count(yard, yard->us)) return;
    printf("  We radio: Get %s!\n", called->name);
    call_target(self, called);
    EACH_STUDENT (each, yard) {
        if (side_of(yard, each) != yard->us) continue;
        if (each->values[AMMO_AMOUNT])
            throw_mud(self, each, called);
        else if (each->values[LUNCH_MONEY])
            buy_mud(yard, each);
    }
}

/* A student who has overheard the call ducks. */
static void suffer(student *who) {
    uint32_t *cleanliness = &who->values[CLEANLINESS];
    if (who->warned) {
        printf("  %s ducks.\n", who->name);
    } else if (who->incoming_mess) {
        *cleanliness -= who->incoming_mess < *cleanliness ? who->incoming_mess : *cleanliness;
        printf("  %s is hit, and down to %u.\n", who->name, *cleanliness);
    }
    who->warned = false;
    who->incoming_mess = 0;
}

static void count_the_cost(team *self) {
    school *yard = &self->yard;
    const student *tempted = by_chance(yard, DEFECTION_PERCENT) ? pick_student(yard, yard->us) : NULL;
    EACH_STUDENT (each, yard) {
        if (side_of(yard, each) != yard->us) continue;
        suffer(each);
        each->defecting = each == tempted && each->values[CLEANLINESS];
        send_update(self, each);
        if (each->values[CLEANLINESS]) continue;
        printf("  %s goes home.\n", each->name);
        send_home(self, each);
    }
}

/* A defector's pockets change hands in one round and the person in the next, so for a round neither team
 * owns all. Both teams go through the students in the same order, so a giver always finds its taker. */
static void trade_defectors(team *self) {
    school *yard = &self->yard;
    EACH_STUDENT (each, yard) {
        if (!each->defecting) continue;
        attribute_set instalment = side_of(yard, each) == BETWEEN_TEAMS ? PERSON : POCKETS;
        if (each->owned & instalment)
            give_attributes(self, each, instalment);
        else
            take_attributes(self, each, instalment);
        each->defecting = side_of(yard, each) == BETWEEN_TEAMS;
        printf("  %s defects, and is now %s.\n", each->name, side_names[side_of(yard, each)]);
    }
}

void play_round(team *self, unsigned number) {
    school *yard = &self->yard;
    uint32_t channel = 1 + roll(yard, CHANNEL_COUNT);
    printf("\nRound %u: Red %u, Blue %u. We are on channel %u.\n", number, head_count(yard, RED),
           head_count(yard, BLUE), channel);

    tune_radio(self, channel);
    meet(self); /* both radios are tuned, and the last round's transfers are done */
    attack(self);
    take_step(self); /* their splats and radio calls have arrived */
    count_the_cost(self);
    take_step(self); /* their updates, departures and defections have arrived */
    trade_defectors(self);
}
