// The compiled half of the tests in collections.rs.
#import <Foundation/Foundation.h>

typedef struct {
  double width, height;
} Extent;

// Says what Objective-C sees of a Rust object, and passes on each change that it hears.
@interface Clerk : NSObject
@property(nonatomic, retain) NSObject *next;
@property(nonatomic, copy) NSString *heard;
@end

@implementation Clerk
- (void)fill:(NSObject *)shelf {
  [shelf setValue:@[ @3, @4.5 ] forKey:@"counts"];
  [shelf setValue:@{@"tea" : @[ @"green" ]} forKey:@"kinds"];
  [shelf setValue:@[ @[ @1 ], [NSNull null] ] forKey:@"boxes"];
  [shelf setValue:[NSValue valueWithBytes:&(Extent){2, 3} objCType:@encode(Extent)] forKey:@"extent"];
}
- (BOOL)findsFilled:(NSObject *)shelf {
  Extent extent;
  [[shelf valueForKey:@"extent"] getValue:&extent size:sizeof extent];
  return extent.width == 2 && extent.height == 3 && [[shelf valueForKey:@"counts"] isEqual:@[ @3, @4 ]] &&
         [[shelf valueForKeyPath:@"counts.@sum.self"] isEqual:@7] && [[shelf valueForKeyPath:@"boxes"] isEqual:@[ @[ @1 ], [NSNull null] ]] &&
         [[shelf valueForKey:@"kinds"] isEqual:@{@"tea" : @[ @"green" ]}];
}
- (void)watch:(NSObject *)object path:(NSString *)path {
  [object addObserver:self forKeyPath:path options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew context:NULL];
}
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  assert([change isKindOfClass:[NSDictionary class]]);
  NSIndexSet *indexes = change[NSKeyValueChangeIndexesKey];
  self.heard = [NSString stringWithFormat:@"%@ %lu+%lu %@>%@", change[NSKeyValueChangeKindKey], indexes.firstIndex, indexes.count,
                                          [change[NSKeyValueChangeOldKey] componentsJoinedByString:@","],
                                          [change[NSKeyValueChangeNewKey] componentsJoinedByString:@","]];
  [self.next observeValueForKeyPath:path ofObject:object change:change context:context];
}
- (NSError *)errorLike:(NSError *)error {
  return [NSError errorWithDomain:error.domain code:error.code userInfo:error.userInfo];
}
@end
