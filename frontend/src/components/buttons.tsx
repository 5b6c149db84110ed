import {
  ActionIcon,
  Button,
  Menu,
  type ActionIconProps,
  type ButtonProps,
  type ElementProps,
  type MenuProps,
} from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import type { IconType } from "react-icons";
import { TbDots } from "react-icons/tb";

type IconButtonProps = ActionIconProps &
  ElementProps<"button", "color"> & { icon: IconType; label: string };

export function IconButton({ icon: Picture, label, ...button }: IconButtonProps): ReactElement {
  const look = button.variant ? {} : { variant: "subtle", color: "gray" };
  return (
    <ActionIcon {...look} aria-label={label} title={label} {...button}>
      <Picture size={17} />
    </ActionIcon>
  );
}

/** For the lesser actions. */
export function SmallButton(props: ButtonProps & ElementProps<"button", "color">): ReactElement {
  return <Button size="xs" variant="default" {...props} />;
}

/** A menu under its button. */
export function Dropdown(props: MenuProps & { button: ReactElement }): ReactElement {
  const { button, children, ...menu } = props;
  return (
    <Menu position="bottom-end" {...menu}>
      <Menu.Target>{button}</Menu.Target>
      <Menu.Dropdown mah="85vh" style={{ overflowY: "auto" }}>
        {children}
      </Menu.Dropdown>
    </Menu>
  );
}

/** The rarer actions of a page, of which deleting is the last. */
export function MoreMenu(props: {
  label?: string;
  onDelete?: false | (() => void);
  children: ReactNode;
}): ReactElement {
  const { label = "More actions", onDelete, children } = props;
  return (
    <Dropdown button={<IconButton icon={TbDots} label={label} variant="default" size={36} />}>
      {children}
      {onDelete && (
        <Menu.Item c="var(--mantine-color-error)" onClick={onDelete}>
          Delete…
        </Menu.Item>
      )}
    </Dropdown>
  );
}
