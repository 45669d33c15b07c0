// Classes, metaclasses, inheritance, super, and the questions that NSObject answers.
// Also linked statically.
#import <Foundation/Foundation.h>

#include "support.h"

// Defined ahead of its superclass, so that the loader cannot rely on their order.
@interface Animal : NSObject
+ (int)legs;
- (int)noise;
@end
@interface Dog : Animal
@end
@interface Puppy : Dog
@end

@implementation Puppy
- (int)noise {
  return [super noise] + 100;
}
- (Class)classThroughSuper {
  return [super class];
}
@end

@implementation Dog
+ (int)legs {
  return [super legs] + 4;
}
- (int)noise {
  return [super noise] + 10;
}
@end

@implementation Animal
+ (int)legs {
  return 0;
}
- (int)noise {
  return 1;
}
- (id)pick:(id)first or:(id)second {
  return first ?: second;
}
@end

@compatibility_alias Hound Dog;

static int allocations, initializations;

@interface Custom : NSObject
@end
@implementation Custom
+ (instancetype)allocWithZone:(NSZone *)zone {
  allocations++;
  return [super allocWithZone:zone];
}
- (instancetype)init {
  initializations++;
  return [super init];
}
@end

static void hierarchy(void) {
  Class root = [NSObject class], meta = object_getClass([Dog class]);
  assert(objc_getClass("Dog") == [Dog class] && objc_getMetaClass("Dog") == meta);
  assert([Hound class] == [Dog class] && objc_getClass("Hound") == [Dog class]);
  assert(class_isMetaClass(meta) && !class_isMetaClass([Dog class]));
  assert_text(class_getName(meta), "Dog");
  assert([Dog superclass] == [Animal class] && [NSObject superclass] == Nil);
  assert(class_getSuperclass(meta) == object_getClass([Animal class]));
  assert(object_getClass(meta) == object_getClass(root));
  assert(object_getClass(object_getClass(root)) == object_getClass(root));
  assert(class_getSuperclass(object_getClass(root)) == root);
}

static void questions(Puppy *puppy) {
  assert([puppy self] == puppy && [puppy class] == [Puppy class] && [puppy superclass] == [Dog class]);
  assert([puppy isKindOfClass:[Animal class]] && ![puppy isKindOfClass:[Custom class]]);
  assert([puppy isMemberOfClass:[Puppy class]] && ![puppy isMemberOfClass:[Dog class]]);
  assert([Puppy isSubclassOfClass:[Puppy class]] && ![Dog isSubclassOfClass:[Puppy class]]);
  assert([Dog isKindOfClass:[NSObject class]] && ![Dog isKindOfClass:[Dog class]]);
  assert([puppy respondsToSelector:@selector(noise)] && ![puppy respondsToSelector:@selector(legs)]);
  assert([Puppy respondsToSelector:@selector(legs)] && [Puppy instancesRespondToSelector:@selector(noise)]);
  assert([puppy isEqual:puppy] && ![puppy isEqual:nil] && ![puppy isProxy]);
  assert([puppy hash] == (NSUInteger)ADDRESS(puppy));
}

static void indirect_sends(Puppy *puppy) {
  assert([puppy performSelector:@selector(self)] == puppy);
  assert([puppy performSelector:@selector(pick:or:) withObject:nil withObject:puppy] == puppy);
  IMP noise = [puppy methodForSelector:@selector(noise)];
  assert(noise == [Puppy instanceMethodForSelector:@selector(noise)]);
  assert(((int (*)(id, SEL))noise)(puppy, @selector(noise)) == 111);
}

int main(void) {
  @autoreleasepool {
    Puppy *puppy = AUTORELEASE([Puppy new]);
    assert([puppy noise] == 111 && [Puppy legs] == 4);
    assert([puppy classThroughSuper] == [Puppy class]);
    hierarchy();
    questions(puppy);
    indirect_sends(puppy);

    // The compiler turns these into calls that skip the send, which must still notice the overrides.
    assert(AUTORELEASE([[Custom alloc] init]) && AUTORELEASE([[Custom allocWithZone:NULL] init]));
    assert(AUTORELEASE([Custom new]));
    assert(allocations == 3 && initializations == 3);
  }
}
