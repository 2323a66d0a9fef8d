/* The rules of the fight. */
#ifndef FIGHTGAME_ROUND_H
#define FIGHTGAME_ROUND_H

#include "team.h"

/* Both teams call this, with the same number. */
void play_round(team *self, unsigned number);

#endif
