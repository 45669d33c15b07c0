/* GNUstep's developer mode. */
#ifndef OBJC_CORE_DEVELOPER_H
#define OBJC_CORE_DEVELOPER_H

#include "base.h"

enum objc_developer_mode_np { objc_developer_mode_user, objc_developer_mode_developer };

/* Has no effect: in either mode a second class of one name gets a warning, and the first keeps the name. */
OBJC_EXPORT void objc_setDeveloperMode_np(enum objc_developer_mode_np mode);

#endif
