/* The files with which a coordinator serves several hosts. */
#ifndef WEFT_CLI_CREDENTIALS_H
#define WEFT_CLI_CREDENTIALS_H

#include "node/settings.h"

enum { WEFT_CREDENTIAL_PATH_BYTES = PATH_MAX + 32 };

typedef struct {
    char certificate[WEFT_CREDENTIAL_PATH_BYTES], key[WEFT_CREDENTIAL_PATH_BYTES];
    char secret[WEFT_CREDENTIAL_PATH_BYTES], settings[WEFT_CREDENTIAL_PATH_BYTES];
} weft_credential_paths;

void weft_credential_paths_in(const char *directory, weft_credential_paths *paths);
/* Writes all four, readable by this user alone, or none. It replaces nothing. */
weft_status weft_credentials_create(const char *directory, const weft_endpoint *address);
weft_status weft_credentials_read_secret(const char *path, char secret[WEFT_SETTING_BYTES]);

#endif
