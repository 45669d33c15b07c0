// Keys and observers leave objects the lives that they would have had.
#include "tracked.h"

@interface Holder : NSObject
@property(nonatomic, retain) Tracked *item;
@property(nonatomic, assign) id delegate;
@end

@implementation Holder
- (void)setItem:(Tracked *)item {
  [_item autorelease];
  _item = [item retain];
}
- (void)dealloc {
  [self setValue:nil forKey:@"item"];
  note("holder");
  [super dealloc];
}
@end

@interface Observer : NSObject
@end
@implementation Observer
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  note(path.UTF8String);
}
@end

@interface Delegate : NSObject
@property(nonatomic, assign) Holder *holder;
@end
@implementation Delegate
- (void)dealloc {
  assert(![_holder valueForKey:@"delegate"]);
  assert_raises(NSInvalidArgumentException, [_holder setValue:self forKey:@"delegate"]);
  _holder.delegate = self;
  _holder.delegate = nil;
  [super dealloc];
}
@end

static void give_item(Holder *holder, const char *name) {
  Tracked *item = [Tracked newNamed:name];
  holder.item = item;
  [item release];
}

static void an_old_value_lasts_until_the_pool_ends(Holder *holder) {
  @autoreleasepool {
    give_item(holder, "first");
    give_item(holder, "second");
    [holder setValue:nil forKey:@"item"];
    assert_notes("item item item");
  }
  assert_notes("second first");
}

static void a_dying_value_reads_as_nil(Holder *holder) {
  Delegate *delegate = [Delegate new];
  delegate.holder = holder;
  holder.delegate = delegate;
  [delegate release];
  assert_notes("delegate delegate delegate");
}

int main(void) {
  Observer *observer = [Observer new];
  @autoreleasepool {
    Holder *holder = [Holder new];
    [holder addObserver:observer forKeyPath:@"item" options:NSKeyValueObservingOptionOld context:NULL];
    [holder addObserver:observer forKeyPath:@"delegate" options:NSKeyValueObservingOptionOld context:NULL];
    assert(holder.retainCount == 1 && observer.retainCount == 1);
    an_old_value_lasts_until_the_pool_ends(holder);
    a_dying_value_reads_as_nil(holder);

    // An object may die with observers, and tells them nothing.
    give_item(holder, "last");
    [holder release];
  }
  assert_notes("item holder last");
  [observer release];
}
