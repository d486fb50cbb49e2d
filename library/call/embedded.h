// The kernel files that the build puts into the library.
#ifndef LIBRARY_EMBEDDED_H
#define LIBRARY_EMBEDDED_H

typedef struct embedded_file {
    const char *path; // from the project's root; NULL ends the list
    const unsigned char *text;
} embedded_file;

extern const embedded_file embedded_files[];

#endif
