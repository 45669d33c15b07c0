// Synthesized accessors, and what the runtime says about properties.
#import <Foundation/Foundation.h>

#include "tracked.h"

typedef struct {
  double x, y, z;
} Point;

@interface Model : NSObject
@property(retain) Tracked *kept;
@property(nonatomic, retain) id quick;
@property(copy) id copied;
@property(nonatomic, copy) id quickCopy;
@property(nonatomic, assign) id loose;
@property Point point;
@property(nonatomic, getter=isOn, setter=turn:) BOOL on;
@property(readonly) int fixed;
@property(nonatomic) int absent;
@property(class, readonly) int total;
@end

@implementation Model
@dynamic absent;
+ (int)total {
  return 7;
}
@end

@interface Submodel : Model
@end
@implementation Submodel
@end

static void accessors(Model *model) {
  HELD Tracked *value = [Tracked newNamed:"value"];
  @autoreleasepool {
    model.kept = model.quick = model.loose = value;
    model.copied = value;
    model.quickCopy = value;
    assert(model.kept == value && model.quick == value && model.loose == value);
    assert(model.copied && model.copied != value && model.quickCopy && model.quickCopy != value);
    RELEASE(value);
    model.quick = nil;
    model.kept = model.kept;
  }
  assert_notes("");
  model.kept = nil;
  model.copied = nil;
  model.quickCopy = nil;
  assert_notes("value copy copy");

  model.point = (Point){1, 2, 3};
  model.on = YES;
  assert(model.point.x == 1 && model.point.z == 3 && [model isOn] && Model.total == 7);
}

static const char *attributes(Class cls, const char *name) {
  return property_getAttributes(class_getProperty(cls, name));
}

static void introspection(void) {
  Class cls = [Model class];
  assert_text(attributes(cls, "kept"), "T@\"Tracked\",&,V_kept");
  assert_text(attributes(cls, "quickCopy"), "T@,C,N,V_quickCopy");
  assert_text(attributes(cls, "point"), "T{?=ddd},V_point");
  assert_text(attributes(cls, "on"), "TC,N,GisOn,Sturn:,V_on");
  assert_text(attributes(cls, "fixed"), "Ti,R,V_fixed");
  assert_text(attributes(cls, "absent"), "Ti,D,N");
  assert(class_getProperty(object_getClass(cls), "total") && !class_getProperty(cls, "total"));

  unsigned count;
  free(class_copyPropertyList(cls, &count));
  assert(count == 9);
  assert(!class_copyPropertyList([Submodel class], &count) && count == 0);

  objc_property_t on = class_getProperty(cls, "on");
  assert_copied_text(property_copyAttributeValue(on, "G"), "isOn");
  assert_copied_text(property_copyAttributeValue(on, "N"), "");
  assert(!property_copyAttributeValue(on, "R"));
  free(property_copyAttributeList(on, &count));
  assert(count == 5);
}

static void added_at_run_time(void) {
  Class cls = [Model class];
  objc_property_attribute_t first[] = {{"T", "i"}, {"N", ""}, {"V", "_extra"}}, second[] = {{"T", "d"}};
  assert(class_addProperty(cls, "extra", first, 3) && !class_addProperty(cls, "extra", second, 1));
  assert_text(attributes(cls, "extra"), "Ti,N,V_extra");
  class_replaceProperty(cls, "extra", second, 1);
  assert_text(attributes(cls, "extra"), "Td");
}

int main(void) {
  HELD Model *model = [Model new];
  accessors(model);
  RELEASE(model);
  introspection();
  added_at_run_time();
  assert(class_getProperty([Submodel class], "kept") == class_getProperty([Model class], "kept"));
}
