/* The schoolyard as one team sees it. */
#ifndef FIGHTGAME_SCHOOL_H
#define FIGHTGAME_SCHOOL_H

#include <weft/types.h>

enum { TEAM_SIZE = 10, STUDENT_COUNT = 2 * TEAM_SIZE, CHANNEL_COUNT = 10 };
enum { FIRST_LUNCH_MONEY = 20, FIRST_CLEANLINESS = 100, MESS_OF_A_HIT = 10 };

typedef enum { RED, BLUE, BETWEEN_TEAMS, GONE_HOME } side;

/* A student's attributes. The last has no value: whoever owns it may delete the student. */
enum { LUNCH_MONEY, AMMO_AMOUNT, CLEANLINESS, PRIVILEGE, ATTRIBUTE_COUNT, VALUE_COUNT = PRIVILEGE };

/* Bit n stands for attribute n. */
typedef unsigned attribute_set;
enum {
    POCKETS = 1 << LUNCH_MONEY | 1 << AMMO_AMOUNT,
    PERSON = 1 << CLEANLINESS | 1 << PRIVILEGE,
    ALL_ATTRIBUTES = POCKETS | PERSON
};

typedef struct {
    const char *name;
    weft_instance instance; /* zero once gone home */
    uint32_t values[VALUE_COUNT];
    attribute_set owned;  /* by our team */
    attribute_set wanted; /* by the other team, of those that we have offered */
    bool defecting, warned;
    uint32_t incoming_mess; /* thrown in this round */
} student;

typedef struct {
    side us, them;
    student students[STUDENT_COUNT];
    uint64_t random_state;
} school;

#define EACH_STUDENT(each, yard)                                                                             \
    for (student *each = (yard)->students; each < (yard)->students + STUDENT_COUNT; each++)

extern const char *const student_names[STUDENT_COUNT]; /* Red's, then Blue's */
extern const char *const side_names[];

school open_school(side us, uint64_t seed);
/* From zero up to, but not including, `bound`. */
uint32_t roll(school *yard, uint32_t bound);

side side_of(const school *yard, const student *who);
uint32_t head_count(school *yard, side which);
/* These three are NULL if there is none. */
student *pick_student(school *yard, side which);
student *student_named(school *yard, const char *name);
student *student_with(school *yard, weft_instance instance);

bool fight_is_over(school *yard);
void print_outcome(school *yard);

#endif
