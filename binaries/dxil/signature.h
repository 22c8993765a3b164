/* The digest with which a validator signs a container, and without which Direct3D 12 refuses it. */
#ifndef GPUTOKEN_BINARIES_DXIL_SIGNATURE_H
#define GPUTOKEN_BINARIES_DXIL_SIGNATURE_H

#include "words.h"

/* Each takes a whole container. */
void gt_sign_container(GString *container);
/* False for one that is not signed. */
bool gt_has_wrong_signature(const GString *container);

#endif
