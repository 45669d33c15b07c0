/* Reaching accessors and ivars by name. A value is an object, a number that travels as NSNumber, or a struct that
 * travels as NSValue; a key of any other type throws NSInvalidArgumentException.
 *
 * An array or set passes a key on to each member, and a dictionary looks it up. A key that starts with @ is the
 * collection's own, as in "@count". */
#ifndef OBJC_CORE_FOUNDATION_NSKEYVALUECODING_H
#define OBJC_CORE_FOUNDATION_NSKEYVALUECODING_H

#include "NSException.h"

FOUNDATION_EXPORT NSExceptionName const NSUndefinedKeyException;

@interface NSObject (NSKeyValueCoding)
- (id)valueForKey:(NSString *)key;
- (void)setValue:(id)value forKey:(NSString *)key;

/* A path is keys joined by dots. After a collection may come @count, or @sum, @avg, @min or @max and a path. */
- (id)valueForKeyPath:(NSString *)path;
- (void)setValue:(id)value forKeyPath:(NSString *)path;

/* Whether a key with no accessor may reach an ivar. YES unless overridden. */
+ (BOOL)accessInstanceVariablesDirectly;

/* Unless overridden, the first two throw NSUndefinedKeyException and the third NSInvalidArgumentException. */
- (id)valueForUndefinedKey:(NSString *)key;
- (void)setValue:(id)value forUndefinedKey:(NSString *)key;
- (void)setNilValueForKey:(NSString *)key;
@end

#endif
