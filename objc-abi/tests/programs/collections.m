// Arrays, dictionaries and sets: their literals, subscripts, loops and subclasses.
// Also linked statically.
#import <Foundation/Foundation.h>
#include <pthread.h>

#include "tracked.h"

static void note_each(id<NSFastEnumeration> collection) {
  for (id member in collection) note([member description].UTF8String);
}

static void arrays(void) {
  NSArray *array = @[ @"one", @2, [NSNull null] ], *none = [NSArray array];
  assert(array.count == 3 && [array[1] isEqual:@2] && [array.firstObject isEqual:@"one"] && array.lastObject == [NSNull null]);
  assert(none.count == 0 && !none.firstObject && !none.lastObject && [none isEqual:@[]]);
  assert([AUTORELEASE([NSArray new]) isEqual:none] && [NSArray conformsToProtocol:@protocol(NSFastEnumeration)]);
  assert([array indexOfObject:@2.0] == 1 && [array indexOfObject:@3] == NSNotFound && ![array containsObject:nil]);

  NSArray *same = [[[NSArray arrayWithObject:@"one"] arrayByAddingObject:@2] arrayByAddingObjectsFromArray:@[ [NSNull null] ]];
  assert([same isEqualToArray:array] && same.hash == array.hash && [[NSArray arrayWithArray:array] isEqual:array]);
  assert((![array isEqual:@[ @"one", @2 ]] && ![array isEqual:@"one"] && ![array isEqualToArray:nil]));
  assert(AUTORELEASE([array copy]) == array);
  NSArray *listed = [NSArray arrayWithObjects:@1, @2, @3, @4, @5, @6, @7, nil];
  assert_text([listed componentsJoinedByString:@"-"].UTF8String, "1-2-3-4-5-6-7");
  note_each(array);
  note_each(none);
  assert_notes("one 2 <null>");

  id nothing = nil;
  assert_raises(NSRangeException, (void)array[3]);
  assert_raises(NSRangeException, [none objectAtIndex:0]);
  assert_raises(NSInvalidArgumentException, (void)@[ @1, nothing ]);
  assert_raises(NSInvalidArgumentException, [array arrayByAddingObject:nothing]);
  assert_raises(NSInvalidArgumentException, [array arrayByAddingObjectsFromArray:(id) @"one"]);
}

static void dictionaries(void) {
  NSDictionary *table = @{@"one" : @1, @2 : @"two", (id)[NSObject class] : @"class"};
  assert(table.count == 3 && [table[@"one"] isEqual:@1] && [[table objectForKey:@2.0] isEqual:@"two"]);
  assert([table[[NSObject class]] isEqual:@"class"] && !table[@"two"] && ![table objectForKey:nil]);
  NSDictionary *same = [NSDictionary dictionaryWithObjectsAndKeys:@"class", [NSObject class], @"two", @2, @1, @"one", nil];
  assert([same isEqualToDictionary:table] && same.hash == table.hash && [[NSDictionary dictionary] isEqual:@{}]);
  assert(![@{@1 : @1} isEqual:@{@1 : @2}] && ![@{@1 : @1} isEqual:@{@2 : @1}] && ![@{} isEqual:@[]]);
  for (NSUInteger index = 0; index < 3; index++) assert(table[table.allKeys[index]] == table.allValues[index]);
  assert([@{@[ @1 ] : @"list"}[@[ @1 ]] isEqual:@"list"]);

  NSDictionary *single = [NSDictionary dictionaryWithObject:@"value" forKey:@"key"];
  note_each(single);
  note_each(single.keyEnumerator);
  note_each(single.objectEnumerator);
  assert_notes("key key value");

  id nothing = nil, uncopyable = AUTORELEASE([NSObject new]);
  assert_raises(NSInvalidArgumentException, (void)@{@1 : nothing});
  assert_raises(NSInvalidArgumentException, (void)@{nothing : @1});
  assert_raises(NSInvalidArgumentException, (void)@{uncopyable : @1});
  assert_raises(NSInvalidArgumentException, [NSDictionary dictionaryWithObjectsAndKeys:@1, nil]);
}

// All instances have one hash.
@interface Clashing : NSObject
@end
@implementation Clashing
- (NSUInteger)hash {
  return 7;
}
@end

static void sets(void) {
  NSString *built = [NSString stringWithFormat:@"a string %s", "on the heap"];
  NSSet *set = [NSSet setWithObjects:built, @1, @"a string on the heap", @1.0, nil];
  assert(set.count == 2 && [set member:@"a string on the heap"] == built && ![set member:@2] && ![set containsObject:nil]);
  assert([set containsObject:set.anyObject] && ![NSSet set].anyObject && [[NSSet setWithArray:set.allObjects] isEqualToSet:set]);
  assert(([set setByAddingObjectsFromArray:@[ @1, @2 ]].count == 3 && ![set isEqual:[set setByAddingObject:@2]]));
  note_each([NSSet setWithObjects:@5, @5, nil]);
  assert_notes("5");

  id first = AUTORELEASE([Clashing new]), second = AUTORELEASE([Clashing new]);
  NSSet *clashing = [NSSet setWithObjects:first, second, first, nil];
  assert(clashing.count == 2 && [clashing member:second] == second && ![clashing member:AUTORELEASE([Clashing new])]);
}

static void enumerators(void) {
  NSEnumerator *enumerator = @[ @1, @2, @3, @4 ].objectEnumerator;
  assert([enumerator.nextObject isEqual:@1]);
  for (id member in enumerator) {
    assert([member isEqual:@2]);
    break;
  }
  assert(([enumerator.allObjects isEqual:@[ @3, @4 ]] && !enumerator.nextObject));
}

static void descriptions(void) {
  id nested = @{@"b" : @[ @1, @"two words" ], @"a" : [NSSet setWithObject:@"é\""], @"c" : @{}};
  assert_text([nested description].UTF8String, "{\n"
                                               "    a = {(\n        \"\\U00e9\\\"\"\n    )};\n"
                                               "    b = (\n        1,\n        \"two words\"\n    );\n"
                                               "    c = {\n    };\n"
                                               "}");
}

static void ownership(void) {
  HELD NSArray *kept;
  @autoreleasepool {
    Tracked *key = AUTORELEASE([Tracked newNamed:"key"]), *value = AUTORELEASE([Tracked newNamed:"value"]);
    kept = RETAIN(@[ [NSSet setWithObject:@{key : value}] ]);
  }
  assert_notes("key");
  RELEASE(kept);
  assert_notes("copy value");

  // Releasing this by recursion would overflow the stack.
  @autoreleasepool {
    NSArray *chain = @[];
    for (int depth = 0; depth < 100000; depth++) chain = @[ chain ];
    kept = RETAIN(chain);
  }
  RELEASE(kept);
}

// The squares below `limit`, which may change.
@interface Squares : NSArray
@property NSUInteger limit;
@end
@implementation Squares
- (NSUInteger)count {
  return self.limit;
}
- (id)objectAtIndex:(NSUInteger)index {
  return @(index * index);
}
@end

@interface Doubles : NSDictionary
@end
@implementation Doubles
- (NSUInteger)count {
  return 2;
}
- (id)objectForKey:(id)key {
  return [@[ @1, @2 ] containsObject:key] ? @(2 * [key intValue]) : nil;
}
- (NSEnumerator *)keyEnumerator {
  return @[ @1, @2 ].objectEnumerator;
}
@end

@interface OnlyZero : NSSet
@end
@implementation OnlyZero
- (NSUInteger)count {
  return 1;
}
- (id)member:(id)object {
  return [object isEqual:@0] ? @0 : nil;
}
- (NSEnumerator *)objectEnumerator {
  return @[ @0 ].objectEnumerator;
}
@end

// It overrides nothing.
@interface Labelled : NSArray
@property int label;
@end
@implementation Labelled
@end

static void subclasses(void) {
  Squares *squares = AUTORELEASE([Squares new]);
  squares.limit = 3;
  NSArray *copy = AUTORELEASE([squares copy]);
  assert(([squares isEqual:@[ @0, @1, @4 ]] && [squares[2] isEqual:@4] && [squares indexOfObject:@1] == 1));
  squares.limit = 4;
  assert(copy.count == 3 && [squares.lastObject isEqual:@9]);

  NSDictionary *doubles = AUTORELEASE([Doubles new]);
  assert(([@{@2 : @4, @1 : @2} isEqual:doubles] && [AUTORELEASE([doubles copy]) isEqual:doubles] && [doubles[@2] isEqual:@4]));
  NSSet *zero = AUTORELEASE([OnlyZero new]);
  assert([zero isEqual:[NSSet setWithObject:@0]] && [zero containsObject:@0] && [zero setByAddingObject:@1].count == 2);
  note_each(squares);
  note_each(doubles);
  note_each(zero);
  assert_notes("0 1 4 9 1 2 0");

  Labelled *labelled = [Labelled arrayWithObjects:@1, @2, nil];
  labelled.label = -1;
  assert(([labelled isMemberOfClass:[Labelled class]] && [labelled isEqual:@[ @1, @2 ]] && labelled.label == -1));
}

static void *read_and_retain(void *address) {
  for (int round = 0; round < 20000; round++) {
    @autoreleasepool {
      NSDictionary *table = AUTORELEASE([OBJECT_AT(address) copy]);
      assert([table[@"list"][0] isEqual:@1]);
    }
  }
  return NULL;
}

static void threads(void) {
  @autoreleasepool {
    HELD NSDictionary *table = @{@"list" : @[ @1, AUTORELEASE([Tracked newNamed:"shared"]) ]};
    pthread_t workers[4];
    for (int index = 0; index < 4; index++) pthread_create(&workers[index], NULL, read_and_retain, ADDRESS(table));
    for (int index = 0; index < 4; index++) pthread_join(workers[index], NULL);
    assert_notes("");
  }
  assert_notes("shared");
}

int main(void) {
  void (*checks[])(void) = {arrays, dictionaries, sets, enumerators, descriptions, ownership, subclasses, threads};
  for (size_t index = 0; index < sizeof checks / sizeof *checks; index++) {
    @autoreleasepool {
      checks[index]();
    }
  }
}
