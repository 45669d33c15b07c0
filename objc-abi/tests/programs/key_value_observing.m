// Key-value observing of compiled classes.
#import <Foundation/Foundation.h>
#include <pthread.h>

#include "support.h"

static const NSKeyValueObservingOptions both = NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew;

typedef struct {
  double x, y;
} Spot;

@interface Account : NSObject {
  int _hidden;
}
@property(nonatomic) int balance;
@property(nonatomic) double rate;
@property(nonatomic, copy) NSString *owner;
@property(nonatomic, retain) Account *partner;
@property(nonatomic) int manual;
@property(nonatomic) int quiet;
@property(nonatomic) Spot spot;
@property(nonatomic) SEL action;
@property(nonatomic, copy) NSArray *branches;
@property(nonatomic) short depth;
@property(nonatomic, copy) int (^work)(void);
@property(atomic) int shared;
@end

@implementation Account
#if !__has_feature(objc_arc)
- (void)dealloc {
  [_owner release];
  [_partner release];
  [_work release];
  [_branches release];
  [super dealloc];
}
#endif
+ (BOOL)automaticallyNotifiesObserversOfQuiet {
  return NO;
}
+ (NSSet *)keyPathsForValuesAffectingTotal {
  return [NSSet setWithObjects:@"balance", @"partner.balance", nil];
}
+ (NSSet *)keyPathsForValuesAffectingValueForKey:(NSString *)key {
  NSSet *paths = [super keyPathsForValuesAffectingValueForKey:key];
  return [key isEqual:@"doubled"] ? [paths setByAddingObject:@"total"] : paths;
}
- (int)total {
  return self.balance + self.partner.balance;
}
- (int)doubled {
  return 2 * self.total;
}
- (void)setDepth:(short)depth {
  if (depth < -100) [NSException raise:NSRangeException format:@"too deep"];
  _depth = depth;
}
+ (BOOL)automaticallyNotifiesObserversForKey:(NSString *)key {
  return ![key isEqual:@"manual"] && [super automaticallyNotifiesObserversForKey:key];
}
@end

static NSString *shown(id value) {
  if ([value isKindOfClass:[NSValue class]]) {
    Spot spot;
    [value getValue:&spot size:sizeof spot];
    return [NSString stringWithFormat:@"(%g,%g)", spot.x, spot.y];
  }
  if ([value isKindOfClass:[NSArray class]]) return [value componentsJoinedByString:@"+"];
  return !value ? @"-" : value == [NSNull null] ? @"null" : [value description];
}

// Notes each change as path:old>new, then the context's text, and "!" if it is a prior notification.
@interface Observer : NSObject
@end
@implementation Observer
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  assert([object class] == [Account class] && [change[NSKeyValueChangeKindKey] intValue] == NSKeyValueChangeSetting);
  NSString *old = shown(change[NSKeyValueChangeOldKey]), *new = shown([change objectForKey:NSKeyValueChangeNewKey]);
  const char *prior = [change[NSKeyValueChangeNotificationIsPriorKey] boolValue] ? "!" : "";
  note([NSString stringWithFormat:@"%@:%@>%@%s%s", path, old, new, context ? (char *)context : "", prior].UTF8String);
}
@end

static void setters(Account *account, Observer *observer) {
  NSString *keys[] = {@"balance", @"rate", @"owner"};
  for (int index = 0; index < 3; index++) [account addObserver:observer forKeyPath:keys[index] options:both context:NULL];
  assert_text(object_getClassName(account), "NSKVONotifying_Account");
  account.balance = 5;
  [account setValue:@6 forKey:@"balance"];
  account.owner = @"Ada";
  assert_notes("balance:0>5 balance:5>6 owner:null>Ada");
  account.rate = 1.5;
  assert(strstr(notes, ">1.5") && account.rate == 1.5);
  notes[0] = 0;

  for (int index = 0; index < 3; index++) [account removeObserver:observer forKeyPath:keys[index]];
  account.balance = 7;
  assert_notes("");
  assert(object_getClass(account) == [Account class]);
  assert_raises(NSRangeException, [account removeObserver:observer forKeyPath:@"balance"]);
}

static void options(Account *account, Observer *observer) {
  NSKeyValueObservingOptions all = both | NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior;
  [account addObserver:observer forKeyPath:@"balance" options:all context:NULL];
  account.balance = 1;
  assert_notes("balance:->0 balance:0>-! balance:0>1");
  [account removeObserver:observer forKeyPath:@"balance"];
}

static void contexts(Account *account, Observer *observer) {
  static char first[] = "/first", second[] = "/second";
  [account addObserver:observer forKeyPath:@"balance" options:0 context:first];
  [account addObserver:observer forKeyPath:@"balance" options:0 context:second];
  [account removeObserver:observer forKeyPath:@"balance" context:first];
  account.balance = 1;
  assert_notes("balance:->-/second");
  [account removeObserver:observer forKeyPath:@"balance" context:second];
}

static void manual(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"manual" options:both context:NULL];
  account.manual = 1;
  [account willChangeValueForKey:@"manual"];
  account.manual = 2;
  [account didChangeValueForKey:@"manual"];
  assert_notes("manual:1>2");
  [account removeObserver:observer forKeyPath:@"manual"];
}

static void paths(Account *account, Observer *observer) {
  HELD Account *partner = AUTORELEASE([Account new]);
  [account addObserver:observer forKeyPath:@"partner.balance" options:both context:NULL];
  account.partner = partner;
  partner.balance = 3;
  account.partner = nil;
  partner.balance = 4;
  assert_notes("partner.balance:null>0 partner.balance:0>3 partner.balance:3>null");
  [account removeObserver:observer forKeyPath:@"partner.balance"];
}

static void paths_to_strings(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"owner.length" options:both context:NULL];
  account.owner = @"a constant string";
  account.owner = [NSString stringWithFormat:@"a string on the heap, %d", 1];
  account.owner = @"Ada";
  assert_notes("owner.length:null>17 owner.length:17>23 owner.length:23>3");
  [account removeObserver:observer forKeyPath:@"owner.length"];
}

static void keys_without_notifying_setters(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"hidden" options:both context:NULL];
  [account addObserver:observer forKeyPath:@"quiet" options:both context:NULL];
  assert(object_getClass(account) == [Account class]);
  [account setValue:@4 forKey:@"hidden"];
  account.quiet = 1;
  assert_notes("hidden:0>4");
}

static void dependent_keys(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"doubled" options:both context:NULL];
  account.balance = 1;
  account.partner = AUTORELEASE([Account new]);
  account.partner.balance = 2;
  assert_notes("doubled:0>2 doubled:2>2 doubled:2>6");

  NSSet *paths = [Account keyPathsForValuesAffectingValueForKey:@"total"];
  paths = [paths setByAddingObjectsFromSet:[NSSet setWithObject:@"balance"]];
  assert(paths.count == 2 && [paths containsObject:@"partner.balance"] && ![[NSSet set] containsObject:@"balance"]);
}

static void other_methods(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"depth" options:both context:NULL];
  account.spot = (Spot){1, 2};
  assert(account.spot.y == 2 && [account isMemberOfClass:[Account class]]);
  assert_raises(NSRangeException, account.depth = -101);
  account.depth = -3;
  assert_notes("depth:0>-3");

  [account addObserver:observer forKeyPath:@"work" options:0 context:NULL];
  int captured = account.depth;
  account.work = ^{ return captured; };
  assert(account.work() == -3);
  assert_notes("work:->-");
}

static void structs(Account *account, Observer *observer) {
  [account addObserver:observer forKeyPath:@"spot" options:both context:NULL];
  account.spot = (Spot){1, 2};
  [account setValue:[NSValue valueWithBytes:&(Spot){3, 4} objCType:@encode(Spot)] forKey:@"spot"];
  assert(account.spot.x == 3 && account.spot.y == 4);
  [account removeObserver:observer forKeyPath:@"spot"];
  account.spot = (Spot){5, 6};
  assert_notes("spot:(0,0)>(1,2) spot:(1,2)>(3,4)");
}

static void collections(Account *account, Observer *observer) {
  NSArray<Account *> *branches = @[ AUTORELEASE([Account new]), AUTORELEASE([Account new]) ];
  [account addObserver:observer forKeyPath:@"branches.@sum.balance" options:both context:NULL];
  account.branches = branches;
  branches[1].balance = 4;
  assert_notes("branches.@sum.balance:0>0 branches.@sum.balance:0>4");
  [account removeObserver:observer forKeyPath:@"branches.@sum.balance"];

  [account addObserver:observer forKeyPath:@"branches.balance" options:both context:NULL];
  branches[0].balance = 1;
  assert_notes("branches.balance:0+4>1+4");
  [account removeObserver:observer forKeyPath:@"branches.balance"];
  assert_raises(NSInvalidArgumentException, [branches addObserver:observer forKeyPath:@"count" options:0 context:NULL]);
}

static void refusals(Account *account, Observer *observer) {
  Observer *nobody = nil;
  assert_raises(NSInvalidArgumentException, [account addObserver:observer forKeyPath:@"action" options:0 context:NULL]);
  assert_raises(NSInvalidArgumentException, [account addObserver:nobody forKeyPath:@"rate" options:0 context:NULL]);
  assert_raises(NSUndefinedKeyException, [account addObserver:observer forKeyPath:@"nothing" options:0 context:NULL]);
  assert(object_getClass(account) == [Account class]);

  [account addObserver:observer forKeyPath:@"partner.nothing" options:0 context:NULL];
  assert_raises(NSUndefinedKeyException, account.partner = AUTORELEASE([Account new]));
  HELD NSObject *deaf = AUTORELEASE([NSObject new]);
  [account addObserver:deaf forKeyPath:@"balance" options:0 context:NULL];
  assert_raises(NSInternalInconsistencyException, account.balance = 1);
}

// Changes what it observes as it dies, and only then stops observing.
@interface Leaver : NSObject
@property(nonatomic, assign) Account *account;
@end
@implementation Leaver
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  assert([change isKindOfClass:[NSDictionary class]] && change.count == 2 && !change[@"other"]);
  note(change.description.UTF8String);
}
- (void)dealloc {
  _account.owner = @"nobody";
  [_account removeObserver:self forKeyPath:@"owner"];
  SUPER_DEALLOC();
}
@end

static void dying_observer(Account *account, Observer *observer) {
  @autoreleasepool {
    HELD Leaver *leaver = AUTORELEASE([Leaver new]);
    leaver.account = account;
    [account addObserver:leaver forKeyPath:@"owner" options:NSKeyValueObservingOptionNew context:NULL];
    account.owner = nil;
  }
  assert_notes("{\n    kind = 1;\n    new = \"<null>\";\n}");
  assert(object_getClass(account) == [Account class]);
}

// Counts notifications in its context.
@interface Counter : NSObject
@end
@implementation Counter
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  __atomic_fetch_add((int *)context, 1, __ATOMIC_RELAXED);
}
@end

enum { THREADS = 4, ROUNDS = 300 };

static void *observe_and_change(void *address) {
  Account *account = OBJECT_AT(address);
  static int heard;
  for (int round = 0; round < ROUNDS; round++) {
    @autoreleasepool {
      HELD Counter *counter = AUTORELEASE([Counter new]);
      [account addObserver:counter forKeyPath:@"shared" options:both context:&heard];
      account.shared = round;
      [account removeObserver:counter forKeyPath:@"shared"];
    }
  }
  return NULL;
}

static void threads(Account *account, Observer *observer) {
  HELD Counter *counter = AUTORELEASE([Counter new]);
  int heard = 0;
  [account addObserver:counter forKeyPath:@"shared" options:both context:&heard];
  pthread_t workers[THREADS];
  for (int index = 0; index < THREADS; index++) pthread_create(&workers[index], NULL, observe_and_change, ADDRESS(account));
  for (int index = 0; index < THREADS; index++) pthread_join(workers[index], NULL);
  [account removeObserver:counter forKeyPath:@"shared"];
  assert(heard == THREADS * ROUNDS && object_getClass(account) == [Account class]);
}

int main(void) {
  void (*checks[])(Account *, Observer *) = {
      setters,        options,       contexts, manual,      paths,    paths_to_strings, keys_without_notifying_setters,
      dependent_keys, other_methods, structs,  collections, refusals, dying_observer,   threads};
  for (size_t index = 0; index < sizeof checks / sizeof *checks; index++) {
    @autoreleasepool {
      HELD Account *account = AUTORELEASE([Account new]);
      HELD Observer *observer = AUTORELEASE([Observer new]);
      checks[index](account, observer);
    }
  }
}
