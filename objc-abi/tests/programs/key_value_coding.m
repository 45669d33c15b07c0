// Key-value coding on compiled classes.
#import <Foundation/Foundation.h>

#include "tracked.h"

@interface Person : NSObject {
@public
  int _secret;
  id plain;
}
@property(nonatomic, copy) NSString *name;
@property(nonatomic, retain) Person *friend;
@property(nonatomic) int age;
@property(nonatomic) double height;
@property(nonatomic) float weight;
@property(nonatomic) unsigned long long steps;
@property(nonatomic, getter=isAwake) BOOL awake;
@property(nonatomic, readonly) short rank;
@end

@implementation Person
- (void)setAge:(int)age {
  note("setter");
  _age = age;
}
@end

@interface Lenient : Person
@end
@implementation Lenient
+ (BOOL)accessInstanceVariablesDirectly {
  return NO;
}
- (id)valueForUndefinedKey:(NSString *)key {
  return key;
}
- (void)setValue:(id)value forUndefinedKey:(NSString *)key {
  note(key.UTF8String);
}
- (void)setNilValueForKey:(NSString *)key {
  note("nil");
}
@end

static void round_trip(id object, NSString *key, id value) {
  [object setValue:value forKey:key];
  assert([[object valueForKey:key] isEqual:value]);
}

static void accessors(Person *person) {
  round_trip(person, @"name", @"Ada Lovelace");
  round_trip(person, @"age", @36);
  round_trip(person, @"height", @1.65);
  round_trip(person, @"weight", @55.5f);
  round_trip(person, @"steps", @(ULLONG_MAX));
  round_trip(person, @"awake", @YES);
  assert_notes("setter");
  assert(person.age == 36 && person.height == 1.65 && person.awake && [person.name isEqual:@"Ada Lovelace"]);
  [person setValue:@2 forKey:@"height"];
  [person setValue:nil forKey:@"name"];
  assert(person.height == 2 && ![person valueForKey:@"name"]);
}

static void ivars(Person *person) {
  round_trip(person, @"secret", @-7);
  round_trip(person, @"rank", @3);
  assert(person->_secret == -7 && person.rank == 3);

  HELD Tracked *value = [Tracked newNamed:"value"];
  @autoreleasepool {
    round_trip(person, @"plain", value);
    RELEASE(value);
  }
  assert_notes("");
  @autoreleasepool {
    [person setValue:nil forKey:@"plain"];
  }
  assert_notes("value");
}

static void paths(Person *person) {
  [person setValue:@"ignored" forKeyPath:@"friend.name"];
  assert(![person valueForKeyPath:@"friend.name"]);
  person.friend = AUTORELEASE([Person new]);
  [person setValue:@"Charles" forKeyPath:@"friend.name"];
  assert([person.friend.name isEqual:@"Charles"] && [[person valueForKeyPath:@"friend.name.length"] isEqual:@7]);
}

static void misses(Person *person, Lenient *lenient) {
  assert_raises(NSUndefinedKeyException, [person valueForKey:@"nothing"]);
  assert_raises(NSUndefinedKeyException, [person setValue:@1 forKey:@"nothing"]);
  assert_raises(NSInvalidArgumentException, [person setValue:nil forKey:@"age"]);
  assert([[lenient valueForKey:@"secret"] isEqual:@"secret"]);
  [lenient setValue:@1 forKey:@"nothing"];
  [lenient setValue:nil forKey:@"age"];
  assert_notes("nothing nil");
}

typedef struct {
  double x, y;
} Spot;

typedef struct {
  char mark;
  Spot ends[2];
  short stops;
} Route;

@interface Odd : NSObject {
@public
  BOOL _isOpen, open;
  signed char tiny;
  _Bool flag;
  float ratio;
  Class kind;
  __unsafe_unretained id loose;
  Spot corner;
  unsigned low : 1, high : 1;
}
@property(nonatomic) Spot spot;
@property(nonatomic) Route route;
@property(nonatomic) SEL action;
@property(nonatomic) short depth;
@property(nonatomic, copy) int (^work)(void);
@end
@implementation Odd
@end

// Keeps one value for every key, as a dictionary-like class would.
@interface Bag : NSObject
@property(nonatomic, retain) id only;
@end
@implementation Bag
- (id)valueForKey:(NSString *)key {
  return [key isEqual:@"anything"] ? self.only : [super valueForKey:key];
}
- (void)setValue:(id)value forKey:(NSString *)key {
  [super setValue:value forKey:@"only"];
}
- (id)valueForUndefinedKey:(NSString *)key {
  note("asked");
  return [super valueForUndefinedKey:key];
}
@end

static void numbers(Person *person, Odd *odd) {
  [person setValue:@2.9 forKey:@"age"];
  [person setValue:@-1 forKey:@"steps"];
  [person setValue:@YES forKey:@"height"];
  assert(person.age == 2 && person.steps == ULLONG_MAX && person.height == 1);
  assert([person valueForKey:@"awake"] == [NSNumber numberWithBool:YES]);
  assert_notes("setter");

  [odd setValue:@YES forKey:@"open"];
  [odd setValue:@255 forKey:@"tiny"];
  [odd setValue:@256 forKey:@"flag"];
  assert(odd->_isOpen && !odd->open && odd->tiny == -1 && odd->flag);
  round_trip(odd, @"depth", @-3);
  round_trip(odd, @"ratio", @0.5);
}

static void other_objects(Odd *odd) {
  round_trip(odd, @"kind", [Person class]);
  round_trip(odd, @"loose", @"a constant string");
  int captured = 4;
  [odd setValue:^{ return captured; } forKey:@"work"];
  assert(odd.work() == 4 && [odd valueForKey:@"work"] == odd.work);
}

static void structs(Odd *odd) {
  Spot spot = {1.5, -2}, read;
  NSValue *value = [NSValue valueWithBytes:&spot objCType:@encode(Spot)];
  round_trip(odd, @"spot", value);
  round_trip(odd, @"corner", value);
  assert(odd.spot.x == 1.5 && odd.spot.y == -2 && odd->corner.x == 1.5 && odd->corner.y == -2);
  odd.spot = (Spot){3, 4};
  [[odd valueForKeyPath:@"self.spot"] getValue:&read size:sizeof read];
  assert(read.x == 3 && read.y == 4);
  assert_text([[odd valueForKey:@"corner"] objCType], @encode(Spot));

  // This one is passed and returned in memory, and has padding.
  Route route = {'r', {{1, 2}, {3, 4}}, 5};
  round_trip(odd, @"route", [NSValue valueWithBytes:&route objCType:@encode(Route)]);
  assert(odd.route.mark == 'r' && odd.route.ends[1].y == 4 && odd.route.stops == 5);

  for (NSString *key in @[ @"spot", @"corner" ]) {
    assert_raises(NSInvalidArgumentException, [odd setValue:@1 forKey:key]);
    assert_raises(NSInvalidArgumentException, [odd setValue:nil forKey:key]);
    assert_raises(NSInvalidArgumentException, [odd setValue:[NSValue valueWithRange:NSMakeRange(1, 2)] forKey:key]);
  }
  assert(odd.spot.x == 3 && odd->corner.x == 1.5);
}

static Person *person_of(NSString *name, double height) {
  Person *person = AUTORELEASE([Person new]);
  person.name = name;
  person.height = height;
  return person;
}

static void collections(Bag *bag) {
  NSArray *people = @[ person_of(@"Ada", 1.5), person_of(nil, 2), person_of(@"Ada", 2.5) ];
  assert(([[people valueForKey:@"name"] isEqual:@[ @"Ada", [NSNull null], @"Ada" ]]));
  assert([[[NSSet setWithArray:people] valueForKey:@"name"] isEqual:[NSSet setWithObject:@"Ada"]]);
  assert([[people valueForKey:@"@count"] isEqual:@3] && [[people valueForKeyPath:@"@sum.height"] isEqual:@6]);
  assert(([[@[ @3, @9, @4 ] valueForKeyPath:@"@max.self"] isEqual:@9]));

  bag.only = @{@"people" : people, @"distinct" : [NSSet setWithArray:people]};
  assert([[bag valueForKeyPath:@"only.@count"] isEqual:@2] && ![bag valueForKeyPath:@"only.nobody"]);
  assert([[bag valueForKeyPath:@"only.people.@avg.height"] isEqual:@2]);
  assert([[bag valueForKeyPath:@"only.distinct.@min.height"] isEqual:@1.5]);
  [bag setValue:@"Grace" forKeyPath:@"only.people.name"];
  assert(([[bag valueForKeyPath:@"only.people.name.length"] isEqual:@[ @5, @5, @5 ]]));
  assert_raises(NSUndefinedKeyException, [people valueForKey:@"nothing"]);
  assert_raises(NSUndefinedKeyException, [people valueForKeyPath:@"@median.height"]);
  assert_raises(NSUndefinedKeyException, [bag.only setValue:@1 forKey:@"people"]);
}

static void overrides(Person *person, Bag *bag) {
  [bag setValue:person forKeyPath:@"anything"];
  [bag setValue:@"Grace" forKeyPath:@"anything.name"];
  assert(bag.only == person && [[bag valueForKeyPath:@"anything.name"] isEqual:@"Grace"]);
  assert_raises(NSUndefinedKeyException, [bag valueForKey:@"nothing"]);
  assert_notes("asked");
}

static void refusals(Person *person, Odd *odd) {
  NSString *unsupported[] = {@"action", @"low", @"high"}, *none = nil;
  for (int index = 0; index < 3; index++) {
    assert_raises(NSInvalidArgumentException, [odd valueForKey:unsupported[index]]);
    assert_raises(NSInvalidArgumentException, [odd setValue:@1 forKey:unsupported[index]]);
  }
  assert_raises(NSInvalidArgumentException, [person setValue:@"old" forKey:@"age"]);
  assert_raises(NSInvalidArgumentException, [person setValue:nil forKey:@"secret"]);
  assert_raises(NSInvalidArgumentException, [person valueForKey:none]);
  assert_raises(NSInvalidArgumentException, [person valueForKey:@"dealloc"]);
  assert_raises(NSUndefinedKeyException, [person valueForKey:@""]);
  assert_raises(NSUndefinedKeyException, [person valueForKey:@"friend.name"]);
  assert_raises(NSUndefinedKeyException, [person valueForKeyPath:@"friend..name"]);
  assert_raises(NSUndefinedKeyException, [person setValue:@1 forKeyPath:@"name.length"]);
}

int main(void) {
  @autoreleasepool {
    Person *person = AUTORELEASE([Person new]);
    accessors(person);
    ivars(person);
    paths(person);
    misses(person, AUTORELEASE([Lenient new]));
    numbers(person, AUTORELEASE([Odd new]));
    other_objects(AUTORELEASE([Odd new]));
    structs(AUTORELEASE([Odd new]));
    collections(AUTORELEASE([Bag new]));
    overrides(person, AUTORELEASE([Bag new]));
    refusals(person, AUTORELEASE([Odd new]));
  }
}
