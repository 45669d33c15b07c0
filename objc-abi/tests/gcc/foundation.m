// Debian's Foundation, in a program that links our library first. Both define these functions and constants.

#import <Foundation/Foundation.h>

int main(void) {
  NSAutoreleasePool *pool = [NSAutoreleasePool new];
  @try {
    [[NSArray array] objectAtIndex:0];
  } @catch (NSException *exception) {
    NSString *line = [NSString stringWithFormat:@"%@ %@ %d", [exception name], NSStringFromClass(NSClassFromString(@"NSSet")),
                                                [NSRangeException isEqual:@"NSRangeException"]];
    puts([line UTF8String]);
  }
  [pool drain];
  return 0;
}
