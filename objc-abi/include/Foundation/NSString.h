/* Immutable strings. Lengths and indices count UTF-16 units. */
#ifndef OBJC_CORE_FOUNDATION_NSSTRING_H
#define OBJC_CORE_FOUNDATION_NSSTRING_H

#include "NSObject.h"

typedef unsigned short unichar;

/* The only encoding there is. */
typedef NS_ENUM(int, NSStringEncoding) { NSUTF8StringEncoding = 4 };

@interface NSString : NSObject <NSCopying>
+ (instancetype)stringWithUTF8String:(const char *)text;
/* The format is NSLog's. */
+ (instancetype)stringWithFormat:(NSString *)format, ... NS_FORMAT_FUNCTION(1, 2);

@property(readonly) NSUInteger length;
- (unichar)characterAtIndex:(NSUInteger)index;
/* Valid while the string lives and the current autorelease pool is open. */
@property(readonly) const char *UTF8String NS_RETURNS_INNER_POINTER;
- (NSUInteger)lengthOfBytesUsingEncoding:(NSStringEncoding)encoding;
- (BOOL)isEqualToString:(NSString *)other;
- (NSString *)stringByAppendingString:(NSString *)other;
@end

/* The class of a literal that does not fit in a pointer. */
@interface NSConstantString : NSString
@end

#endif
