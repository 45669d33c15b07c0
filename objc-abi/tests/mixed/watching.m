// The compiled half of the tests in observing.rs.
#import <Foundation/Foundation.h>

@interface Gauge : NSObject {
  int _unlisted;
}
// Rust declares `level` and the getter of `half`, and none of the rest.
@property(nonatomic) double level;
@property(nonatomic) int half;
@property(nonatomic) int secret;
@property(nonatomic, retain) id source;
@end

@implementation Gauge
- (void)raiseAll {
  self.level += 1;
  self.half += 1;
  self.secret += 1;
}
@end

// Sends the messages of key-value coding and observing as Objective-C, and keeps what it hears.
@interface Watcher : NSObject
@end

@implementation Watcher {
  NSString *_heard;
}
- (void)watch:(NSObject *)object path:(NSString *)path {
  [object addObserver:self forKeyPath:path options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew context:NULL];
}
- (void)set:(NSObject *)object path:(NSString *)path value:(id)value {
  [object setValue:value forKeyPath:path];
}
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  _heard = [NSString stringWithFormat:@"%@%@:%@>%@;", _heard ?: @"", path, change[NSKeyValueChangeOldKey], change[NSKeyValueChangeNewKey]];
}
- (NSString *)heard {
  return _heard ?: @"";
}
@end
