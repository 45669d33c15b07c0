/* Being told when another object's property changes. */
#ifndef OBJC_CORE_FOUNDATION_NSKEYVALUEOBSERVING_H
#define OBJC_CORE_FOUNDATION_NSKEYVALUEOBSERVING_H

#include "NSDictionary.h"
#include "NSIndexSet.h"
#include "NSKeyValueCoding.h"
#include "NSSet.h"

typedef NS_OPTIONS(NSUInteger, NSKeyValueObservingOptions) {
  NSKeyValueObservingOptionNew = 1,
  NSKeyValueObservingOptionOld = 2,
  /* Also notify once, before -addObserver:... returns. */
  NSKeyValueObservingOptionInitial = 4,
  /* Also notify before each change. */
  NSKeyValueObservingOptionPrior = 8
};

/* The last three are for a Rust list that is changed in place. The old and new values are then arrays of the members
 * that went and came. */
typedef NS_ENUM(NSUInteger, NSKeyValueChange) {
  NSKeyValueChangeSetting = 1,
  NSKeyValueChangeInsertion = 2,
  NSKeyValueChangeRemoval = 3,
  NSKeyValueChangeReplacement = 4
};

/* The keys of a change. A nil value appears as NSNull. */
typedef NSString *NSKeyValueChangeKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeKindKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeNewKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeOldKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeIndexesKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeNotificationIsPriorKey;

@interface NSObject (NSKeyValueObserving)
/* Retains neither object. */
- (void)addObserver:(NSObject *)observer
         forKeyPath:(NSString *)path
            options:(NSKeyValueObservingOptions)options
            context:(void *)context;
- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)path;
- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)path context:(void *)context;

/* An observer overrides this. */
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary<NSKeyValueChangeKey, id> *)change
                       context:(void *)context;

/* The paths whose changes are also changes of the key. Unless overridden, it asks +keyPathsForValuesAffecting<Key>. */
+ (NSSet<NSString *> *)keyPathsForValuesAffectingValueForKey:(NSString *)key;

/* Unless overridden, it asks +automaticallyNotifiesObserversOf<Key>. A class that answers NO brackets its own changes
 * with the two methods below. */
+ (BOOL)automaticallyNotifiesObserversForKey:(NSString *)key;
- (void)willChangeValueForKey:(NSString *)key;
- (void)didChangeValueForKey:(NSString *)key;
@end

#endif
