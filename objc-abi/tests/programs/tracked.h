// An object that notes its name when it dies.
#import <Foundation/Foundation.h>

#include "support.h"

@interface Tracked : NSObject <NSCopying>
@property(nonatomic) const char *name;
@end

@implementation Tracked
+ (instancetype)newNamed:(const char *)name {
  Tracked *made = [self new];
  made.name = name;
  return made;
}
- (id)copyWithZone:(NSZone *)zone {
  return [Tracked newNamed:"copy"];
}
- (void)dealloc {
  note(_name);
  SUPER_DEALLOC();
}
@end
